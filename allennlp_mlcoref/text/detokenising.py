"""Treebank tokens back to text as people write it."""

import re
from collections.abc import Sequence

ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "/.": ".",
    "/?": "?",
}
_QUOTES = {"``": "“", "''": "”"}
_JOINS_LEFT = re.compile(r"[.,;:!?%…)\]}”’»]+|n['’]t|['’](s|d|m|re|ve|ll)", re.IGNORECASE)
_JOINS_RIGHT = re.compile(r"[(\[{“‘«$£€¿¡]")
_SPLIT_WORDS = {("gon", "na"), ("wan", "na"), ("got", "ta")}


def detokenise(words: Sequence[str]) -> str:
    words = [_QUOTES.get(word) or ESCAPES.get(word, word) for word in words]
    text, glued = "", True
    quoted = {'"': False, "'": False}
    for index, word in enumerate(words):
        previous = words[index - 1] if index else ""
        following = words[index + 1] if index + 1 < len(words) else ""
        left, right = bool(_JOINS_LEFT.fullmatch(word)), bool(_JOINS_RIGHT.fullmatch(word))
        if word in quoted:
            # A lone apostrophe after an s is a possessive.
            left = quoted[word] or not following or (word == "'" and previous.endswith("s"))
            right = quoted[word] = not left
        elif word == "-" and previous[-1:].isalnum() and following[:1].isalnum():
            left = right = True
        elif (previous.lower(), word) in _SPLIT_WORDS:
            left = True
        text += word if glued or left else f" {word}"
        glued = right
    return text
