"""Reports set messages and remedies side by side, so each must be whole sentences."""


def is_sentence(text):
    return not text[0].islower() and text.endswith(".") and not text.isupper()
