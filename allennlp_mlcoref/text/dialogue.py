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
            if word in ("'", "’") and before[-1:] in ("s", "n") and after[:1].isalpha():
                pass  # as in "the boys' room" and "goin' home"
            elif word in closers and (before or word not in _CLOSERS or after in ("", word)):
                closers, spoken = (), spoken and bool(before)
            elif word in _CLOSERS and word in (closers or _CLOSERS) and after:
                if closers or before[-1:] not in ("?", "!"):
                    closers, opened = _CLOSERS[word], len(turns)
                    count, spoken = count + (not spoken), True
            turns.append(count if closers else 0)
    return turns


def person_of(words: Sequence[str], language: str | None) -> int:
    """1 for "I", 2 for "you" and 3 for "we", in any of their forms; otherwise 0."""
    return PERSONS.get(language or "", {}).get(plain(words[0]), 0) if len(words) == 1 else 0
