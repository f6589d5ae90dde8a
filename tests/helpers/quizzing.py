"""Working a quiz in a browser, for the tests and the benchmark."""

import json


def press(quiz, name):
    """Without a pointer, since two quick clicks in one place would make a double tap."""
    quiz.locator(f'button:text-is("{name}"):visible').dispatch_event("click")


def choose(quiz, letter):
    quiz.locator(f'[data-key="choice {letter}"]').dispatch_event("click")


def chosen(quiz):
    return quiz.locator('.quiz-choices [aria-pressed="true"] b')


def question(quiz):
    return quiz.locator(".quiz-question")


def stored(page):
    return json.loads(page.evaluate("localStorage.getItem('fold_lab practice')"))


def hand_in(exam):
    press(exam, "Finish")
    press(exam, "Hand in")
