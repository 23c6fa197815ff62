"""Who may be speaking, as far as quotation marks show it."""

from collections.abc import Sequence

from allennlp_mlcoref.text.words import PERSONS, plain

# Each opening mark, with the marks that close it.
_CLOSERS = {
    **dict.fromkeys(('"', "“", "``"), ('"', "”", "''")),
    **dict.fromkeys(("'", "‘", "`"), ("'", "’")),
    "„": ('"', "”", "“"),
    "«": ("»",),
}
_MARKS = {*_CLOSERS, *(mark for marks in _CLOSERS.values() for mark in marks)}
# In words. A closing mark that is missing must not turn the rest of the text into speech.
LONGEST_QUOTATION = 250


def turns_of(sentences: Sequence[Sequence[str]]) -> list[int]:
    """For each word, the number of the quotation that it is in, from 1; or 0.

    Quotations in one sentence are one turn, and so are those that open again without closing.
    """
    turns: list[int] = []
    count = opened = 0
    closers: tuple[str, ...] = ()
    for sentence in sentences:
        closers = closers if len(turns) - opened < LONGEST_QUOTATION else ()
        spoken = bool(closers)
        for before, word, after in zip(["", *sentence], sentence, [*sentence[1:], ""]):
            if word in _MARKS and not _is_apostrophe(before, word, after):
                # At the start of a sentence, a straight mark goes on with the speech.
                goes_on = not before and word in _CLOSERS and after not in ("", word)
                if word in closers and not goes_on:
                    closers, spoken = (), spoken and bool(before)
                elif word in closers or (not closers and _can_open(before, word, after)):
                    closers, opened = _CLOSERS[word], len(turns)
                    count, spoken = count + (not spoken), True
            turns.append(count if closers else 0)
    return turns


def _is_apostrophe(before: str, mark: str, after: str) -> bool:
    """As in "the boys' room" and "goin' home"."""
    return mark in ("'", "’") and before[-1:] in ("s", "n") and after[:1].isalpha()


def _can_open(before: str, mark: str, after: str) -> bool:
    """Otherwise it closes a quotation that began before the text did."""
    return mark in _CLOSERS and bool(after) and before[-1:] not in ("?", "!")


def person_of(words: Sequence[str], language: str | None) -> int:
    """1 for "I", 2 for "you" and 3 for "we", in any of their forms; otherwise 0."""
    return PERSONS.get(language or "", {}).get(plain(words[0]), 0) if len(words) == 1 else 0
