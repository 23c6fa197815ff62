"""JSON lines: tokens with clusters, raw text with entities, and prediction output."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from allennlp_mlcoref.corpora import raw_text
from allennlp_mlcoref.corpora.document import (
    Clusters,
    Document,
    Losses,
    Span,
    base_language,
    genre_of,
    known_speakers,
)
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines

Record = dict[str, Any]


def read(path: Path, losses: Losses, language: str | None = None) -> Iterator[Document]:
    count = 0
    for number, line in enumerate(read_lines(path), 1):
        # `allennlp predict` without --silent echoes each input and labels each output.
        if not line.strip() or line.startswith("input "):
            continue
        try:
            record = parse(line.removeprefix("prediction:"))
            document = text_of(record, f"{path.stem}-{count}", language=language)
            yield with_annotation(document, record)
        except InputError as error:
            raise InputError.at(path, number, error) from None
        count += 1


def parse(line: str) -> Record:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"not JSON ({error.msg}, column {error.colno}); each line must be one whole object"
        raise InputError(cause) from None
    except RecursionError, ValueError:
        raise InputError("this JSON is nested too deeply, or holds an endless number") from None
    if not isinstance(record, dict):
        raise InputError("each line must be one JSON object")
    return record


def _is(value: Any, depth: int, kind: type) -> bool:
    if depth == 0:
        return type(value) is kind
    return isinstance(value, list | tuple) and all(_is(item, depth - 1, kind) for item in value)


def field(record: Record, name: str, kind: type, depth: int = 0) -> Any:
    """An optional field, checked to be `depth` levels of lists around `kind`."""
    value = record.get(name)
    if value is not None and not _is(value, depth, kind):
        one, many = {
            str: ("a string", "strings"),
            int: ("a whole number", "whole numbers"),
            bool: ("true or false", ""),
            dict: ("an object", "objects"),
        }[kind]
        expected = "a list of " + "lists of " * (depth - 1) + many if depth else one
        raise InputError(f"`{name}` must be {expected}")
    return value


def name_of(record: Record, fallback: str) -> str:
    return str(next((record[key] for key in ("doc_key", "id") if key in record), fallback))


def text_of(
    record: Record,
    fallback_name: str,
    *,
    language: str | None = None,
    likely: Collection[str] = (),
    boundaries: Collection[int] = (),
) -> Document:
    """A record's words and what is known about them. Raw text gets a language, if it has none."""
    name = name_of(record, fallback_name)
    given = record.get("document")
    text = given if isinstance(given, str) else field(record, "text", str)
    language = field(record, "language", str) or language
    sentences = field(record, "sentences", str, 2)
    if sentences is None and given is not None and not isinstance(given, str):
        if not _is(given, 1, str):
            raise InputError("`document` must be a string or a list of words")
        sentences = [given]
    if sentences is not None:
        document = Document(name, [list(sentence) for sentence in sentences if sentence])
        if text is not None:
            document = replace(document, text=text, offsets=raw_text.locate(document.words, text))
    elif text is not None:
        language = language or raw_text.identify_language(text, likely)
        cuts = [cut for entity in _entities(record, text) or [] for pair in entity for cut in pair]
        document = raw_text.from_text(name, text, base_language(language), [*cuts, *boundaries])
    else:
        raise InputError("give `document` (raw text) or `sentences` (lists of words)")
    part = field(record, "part", int) or 0
    return replace(
        document,
        name=name.removesuffix(f"_{part}") if part else name,
        part=part,
        language=language,
        speakers=_speakers(record, document),
        scheme=field(record, "scheme", str),
        genre=field(record, "genre", str) or genre_of(name),
    )


def _speakers(record: Record, document: Document) -> list[str] | None:
    speakers = record.get("speakers")
    if not speakers:
        return None
    lengths = [len(sentence) for sentence in document.sentences]
    if _is(speakers, 1, dict) and document.text is not None and document.offsets is not None:
        by_word = [""] * len(document.words)
        for turn in speakers:
            characters = character_range(turn, document.text, "speakers")
            first, last = raw_text.word_span(document.offsets, *characters)
            if not isinstance(name := turn.get("name"), str):
                raise InputError("each of `speakers` needs a `name`, a `start` and an `end`")
            by_word[first : last + 1] = [name] * (last + 1 - first)
        return known_speakers(by_word)
    if _is(speakers, 2, str) and [len(row) for row in speakers if row] == lengths:
        return known_speakers([speaker for row in speakers for speaker in row])
    if _is(speakers, 1, str) and len(speakers) == len(document.words):
        return known_speakers(speakers)
    if _is(speakers, 1, str) and len(speakers) == len(lengths):
        return known_speakers([s for s, length in zip(speakers, lengths) for _ in range(length)])
    raise InputError(
        f"`speakers` must hold a name for each of the {len(lengths)} sentences, "
        f"or for each of the {len(document.words)} words, "
        'or for raw text, turns such as {"name": "A", "start": 0, "end": 10}'
    )


def _entities(record: Record, text: str) -> list[list[tuple[int, int]]] | None:
    """The character offsets of each entity's mentions."""
    entities = field(record, "entities", dict, 1)
    if entities is None:
        return None
    for entity in entities:
        if field(entity, "mentions", dict, 1) is None:
            raise InputError("each of `entities` needs `mentions`")
    return [[character_range(m, text, "entities") for m in e["mentions"]] for e in entities]


def character_range(item: Record, text: str, owner: str) -> tuple[int, int]:
    start, end = item.get("start"), item.get("end")
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise InputError(f"`start` and `end` of {item} in `{owner}` must lie within the text")
    if item.get("text", text[start:end]) != text[start:end]:
        raise InputError(
            f"in `{owner}`, characters {start} to {end} are {text[start:end]!r}, not "
            f"{item['text']!r}; offsets count code points, end excluded"
        )
    return start, end


def word_range(span: Any, document: Document, owner: str) -> Span:
    if not _is(span, 1, int) or len(span) != 2 or not 0 <= span[0] <= span[1] < len(document.words):
        raise InputError(
            f"{span} in `{owner}` is not a first and last word "
            f"within the document's {len(document.words)} words"
        )
    return span[0], span[1]


def with_annotation(document: Document, record: Record) -> Document:
    clusters: Clusters | None = None
    if (given := field(record, "clusters", int, 3)) is not None:
        clusters = [sorted(word_range(s, document, "clusters") for s in c) for c in given if c]
    if document.text is None or document.offsets is None:
        if clusters is None and record.get("entities"):
            raise InputError("`entities` needs the raw `text` that its offsets point into")
    elif (entities := _entities(record, document.text)) is not None:
        marked = [
            sorted(raw_text.word_span(document.offsets, *m) for m in e) for e in entities if e
        ]
        if clusters is not None and sorted(clusters) != sorted(marked):
            raise InputError("`clusters` and `entities` disagree; remove the one that is outdated")
        clusters = marked
    heads = field(record, "heads", int, 2) or []
    if any(len(head) != 3 or not head[0] <= head[2] <= head[1] for head in heads):
        raise InputError("each of `heads` must be [first word, last word, head word]")
    translation = field(record, "translation", dict)
    return replace(
        document,
        clusters=clusters,
        heads={(start, end): head for start, end, head in heads},
        translation=text_of(translation, document.key) if translation else None,
    )


def record_of(document: Document) -> Record:
    speakers = [speaker or "-" for speaker in document.speakers or ()]
    record = {
        "doc_key": document.key,
        "part": document.part or None,
        "language": document.language,
        "scheme": document.scheme,
        "genre": document.genre,
        "text": document.text,
        "sentences": document.sentences,
        "speakers": [speakers[a:b] for a, b in pairwise(document.sentence_starts)]
        if speakers
        else None,
        "clusters": document.clusters,
        "heads": [[*span, head] for span, head in document.heads.items()] or None,
        "translation": document.translation and record_of(document.translation),
    }
    return {name: value for name, value in record.items() if value is not None}


def dump(record: Record) -> str:
    """One line. What UTF-8 cannot hold, or a reader may take for a line end, stays escaped."""
    line = json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        losses["documents whose other CoNLL-U columns are left out"] += document.conllu is not None
        yield dump(record_of(document))
