"""Cut a run of Chinese characters into words."""

import rjieba

MARKS = {",": "，", ".": "．", "。": "．", ";": "；", "?": "？", "!": "！", ":": "："}


def segment(run: str) -> list[str]:
    """By the dictionary alone. Guessing at new words would glue common ones into rare ones."""
    words: list[str] = rjieba.cut(run, False)
    return words
