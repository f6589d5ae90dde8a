"""What the pictures, the questions and the course share: the widget, pages, files and colours."""
