"""The machinery that makes the lesson exact, fast and safe. A learner need not read it."""
