"""Raw text to a Document whose words point into the untouched text."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

lazy import spacy
lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from allennlp_mlcoref.corpora.document import Document, Span
from allennlp_mlcoref.errors import InputError

MAX_CHARACTERS = 6_000_000
CHARACTERS_TO_IDENTIFY = 60

_SENTENCE_END = re.compile(r"[.!?…。！？؟]+")
_CLOSER = re.compile(r"""[)\]}"'’”»›」』）]+""")
# What a name follows, so that a capital after it opens no sentence.
_TITLE = re.compile(
    r"([A-HJ-ZÀ-Þ]|Th|Ph|Chr|(?i:prof|drs?|mrs?|ms|messrs|mme|mevr|mej|mw|dhr|ds|ir|ing|st|jhr|mgr|mt"
    r"|capt|sgt|lt|col|gen|adm|rev|hon|gov|sen|rep|pres|vs|cf|bijv|bv|nl|oa|incl|resp|zgn|ca))\."
)
_MONTH = re.compile(r"(jan|febr?|mrt|apr|jun|jul|aug|sept?|okt|nov|dec)\.")
_NEXT_SENTENCE = re.compile(r"""["'’”)]*(\s*$|\s+["'‘“„(]*[A-ZÀ-Þ])""")
_PARAGRAPH = re.compile(r"\n\s*\n|\r\r|\u2029")
# spaCy strips affixes in quadratic time, so an endless run without spaces bypasses it.
_ENDLESS = re.compile(r"(?<!\S)\S{200,}")
_HAN = r"[\u3040-\u30ff\u3400-\u9fff\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]"
# spaCy splits at a dash only between letters, which would hide the name in: left.—Anna
_DASH = r"--+|[—―]+|(?<!\d)–|–(?!\d)"
_STANDS_ALONE = re.compile(f"{_HAN}|{_DASH}")
_lock = threading.Lock()


@cache
def _pipeline(language: str) -> Any:
    try:
        pipeline = spacy.blank(language if language.isalpha() and language != "zh" else "xx")
    except ImportError:  # unknown to spaCy, or its tokenizer is a package of its own
        pipeline = spacy.blank("xx")
    # Shapes, stop words and the like are a third of its time, and we read none of them.
    pipeline.vocab.lex_attr_getters = {}
    return pipeline


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def identify_language(text: str, likely: Collection[str] = ()) -> str:
    """A `likely` language wins if the text is too short to tell, or if it comes close."""
    short = len(text) < CHARACTERS_TO_IDENTIFY
    if short and len(likely) == 1:
        return next(iter(likely))
    ranked = [str(language) for language, _ in _identifier().rank(text[:2000])]
    return next(
        (found for found in (ranked if short else ranked[:3]) if found in likely), ranked[0]
    )


def word_offsets(text: str, language: str) -> list[tuple[int, int]]:
    """Where the words are. Dashes, and Chinese and Japanese characters, are words of their own."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    # Each replacement keeps the length. spaCy cannot hash lone surrogates.
    plain = re.sub(r"[\ud800-\udfff]", "\ufffd", text).replace("\ufeff", " ")
    offsets = []
    for whole_word in (_STANDS_ALONE, _ENDLESS):
        offsets += [match.span() for match in whole_word.finditer(plain)]
        plain = whole_word.sub(lambda match: " " * len(match[0]), plain)
    pipeline = _pipeline(language)
    with _lock, pipeline.memory_zone():  # or spaCy keeps every word it has ever seen
        found = ((token.idx, token.idx + len(token)) for token in pipeline.tokenizer(plain))
        offsets += [(start, end) for start, end in found if not plain[start:end].isspace()]
    return sorted(piece for offset in offsets for piece in _without_full_stop(text, *offset))


def _without_full_stop(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """spaCy takes "Jan." for January, and hundreds of Dutch words for abbreviations."""
    abbreviated = text[end - 1] == "." and text[start : end - 1].isalpha()
    if abbreviated and _NEXT_SENTENCE.match(text, end) and not _TITLE.fullmatch(text, start, end):
        return [(start, end - 1), (end - 1, end)]
    return [(start, end)]


def _sentence_starts(text: str, offsets: list[tuple[int, int]]) -> Iterator[int]:
    ended = False
    for index, ((first, previous_end), (start, end)) in enumerate(pairwise(offsets), 1):
        if _SENTENCE_END.fullmatch(text, first, previous_end):
            # The tokenizers split some titles, initials and months from their full stop.
            before = text[offsets[max(0, index - 2)][0] : previous_end]
            in_date = _MONTH.fullmatch(before) and not text[start].isupper()
            ended = ended or not (in_date or _TITLE.fullmatch(before))
        word = text[start:end]
        if _PARAGRAPH.search(text, previous_end, start):
            yield index
        elif _SENTENCE_END.fullmatch(word) or (start == previous_end and _CLOSER.fullmatch(word)):
            continue
        # As in: "Why?" she asked. After a full stop, lower case is only careless.
        elif ended and word[0] not in ",;:" and (word[0] == word[0].upper() or text[first] == "."):
            yield index
        ended = False


def from_text(name: str, text: str, language: str, boundaries: Collection[int] = ()) -> Document:
    """Words and sentences of `text`. No word runs over one of the `boundaries`."""
    cuts = sorted(set(boundaries))
    offsets = [
        piece
        for start, end in word_offsets(text, language)
        for piece in pairwise(
            [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        )
    ]
    return from_offsets(name, text, offsets, language)


def from_offsets(
    name: str,
    text: str,
    offsets: list[tuple[int, int]],
    language: str | None,
    sentence_starts: Iterable[int] | None = None,
) -> Document:
    """For words that are already found. Without `sentence_starts`, punctuation gives them."""
    words = [text[start:end] for start, end in offsets]
    found = _sentence_starts(text, offsets) if sentence_starts is None else sentence_starts
    sentences = [words[start:end] for start, end in pairwise(sorted({0, *found, len(words)}))]
    return Document(name, sentences, language=language, text=text, offsets=offsets)


def locate(words: list[str], text: str) -> list[tuple[int, int]]:
    """The offsets of given words in the text they were taken from."""
    offsets, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0:
            raise InputError(f"the word {word!r} is not in `text` after character {end}")
        offsets.append((start, end := start + len(word)))
    return offsets


def word_span(offsets: list[tuple[int, int]], start: int, end: int) -> Span:
    """The words that the characters from `start` to `end` touch."""
    first = bisect_right(offsets, start, key=lambda offset: offset[1])
    last = bisect_left(offsets, end, key=lambda offset: offset[0]) - 1
    if first > last:
        raise InputError(f"the mention at characters {start} to {end} holds no word")
    return first, last
