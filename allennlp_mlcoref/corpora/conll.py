"""CoNLL-2012 and its variants: a word a line, coreference in the last column."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from allennlp_mlcoref.corpora.brackets import OpenMentions, brackets_by_word
from allennlp_mlcoref.corpora.document import Document, Losses, Span, genre_of, known_speakers
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines

NO_WORDS = (
    "this is OntoNotes without its words, or its raw LDC release. Make the *gold_conll files "
    "first: get the CoNLL-2012 skeleton files and scripts from "
    "https://conll.cemantix.org/2012/data.html, run "
    "`skeleton2conll.sh -D ontonotes-release-5.0/data/files/data conll-2012`, and read those"
)

_MARK = re.compile(r"#\s*(begin|end) document\s*(.*)")
_NAME = re.compile(r"\((.*)\)\s*;?\s*(?:part\s+(\d+))?")
_BRACKET = re.compile(r"(\(?)([^()|\s*]+)(\)?)")
_BRACKETED = re.compile(r"\(\d|\d\)")
_NO_MENTION = ("-", "_", "")
_SPEAKER = 9


class _Sentence(NamedTuple):
    numbers: list[int]
    lines: list[str]


def read(path: Path, losses: Losses) -> Iterator[Document]:
    title, begun, count = "", 0, 0
    sentences = [_Sentence([], [])]
    numbers, lines = sentences[-1]
    for number, line in enumerate(read_lines(path), 1):
        if not line or line.isspace():
            if lines:
                sentences.append(_Sentence(numbers := [], lines := []))
        elif line[0] != "#":
            if not begun:
                cause = "expected '#begin document' (CoNLL-U files need the suffix .conllu)"
                raise InputError.at(path, number, cause)
            numbers.append(number)
            lines.append(line)
        elif mark := _MARK.match(line):
            if mark[1] == "begin":
                if begun:
                    break
                title, begun = mark[2].strip(), number
            elif begun:
                name = _NAME.fullmatch(title)
                yield _document(
                    (name[1] if name else title) or path.stem + (f"-{count}" if count else ""),
                    int(name[2] or 0) if name else 0,
                    [sentence for sentence in sentences if sentence.lines],
                    path,
                    losses,
                )
                sentences = [_Sentence(numbers := [], lines := [])]
                begun, count = 0, count + 1
    if begun:
        raise InputError.at(path, begun, "this document has no '#end document'; is it cut off?")


def _cells(line: str) -> list[str]:
    line = line.rstrip()
    return line.split("\t") if "\t" in line else line.split()


def _word_column(sentences: list[_Sentence]) -> int:
    """Told from where the numbers stand: column counts do not identify a variant."""
    rows = [_cells(line) for sentence in sentences[:20] for line in sentence.lines[:20]]

    def numbered(*columns: int) -> bool:
        fit = [len(r) > columns[-1] + 1 and all(r[c].isdigit() for c in columns) for r in rows]
        return 2 * sum(fit) > len(rows)

    widest = max(map(len, rows), default=0)
    if widest >= 5 and numbered(1, 2):
        return 3
    if widest == 4 and numbered(1):
        return 2
    return 1 if widest >= 3 and numbered(0) else 0 if widest == 2 else 3


def _document(
    name: str, part: int, sentences: list[_Sentence], path: Path, losses: Losses
) -> Document:
    column = _word_column(sentences)
    mentions: OpenMentions[int] = OpenMentions(path)
    entities: dict[str, list[Span]] = {}
    words: list[list[str]] = []
    speakers: list[str] = []
    for numbers, lines in sentences:
        rows = [_cells(line) for line in lines]
        width = max(column + 2, *map(len, rows))
        for index, row in enumerate(rows):
            if len(row) < width:
                # LitBank's empty last column, whether or not an editor has trimmed it.
                emptied = row[-1] == "_" or lines[index].count("\t") >= width - 1
                if len(row) == width - 1 and emptied and not _BRACKETED.search(row[-1]):
                    continue
                if len(row) == width - 1 and column == 1 and width > 3:  # SemEval 2010
                    losses["lines without a coreference value, read as no mention"] += 1
                    continue
                widest = [n for n, other in zip(numbers, rows) if len(other) == width]
                where = f"line {widest[0]} has" if widest else "this layout needs"
                cause = f"{len(row)} columns, but {where} {width}"
                raise InputError.at(path, numbers[index], cause)
            if row[-1] not in _NO_MENTION:
                _brackets(row[-1], len(speakers) + index, mentions, entities, path, numbers[index])
        words.append([row[column] for row in rows])
        has_speakers = column == 3 and width >= 12
        speakers += [row[_SPEAKER] for row in rows] if has_speakers else [""] * len(rows)
    mentions.finish()
    if words and all(word == "[WORD]" for sentence in words for word in sentence):
        raise InputError.at(path, sentences[0].numbers[0], NO_WORDS)
    return Document(
        name,
        words,
        [sorted(cluster) for cluster in entities.values()],
        part=part,
        speakers=known_speakers(speakers),
        genre=genre_of(name),
    )


def _brackets(
    value: str,
    word: int,
    mentions: OpenMentions[int],
    entities: dict[str, list[Span]],
    path: Path,
    line: int,
) -> None:
    found = _BRACKET.findall(value.lstrip("-"))
    if _BRACKET.sub("", value).strip("| "):
        raise InputError.at(path, line, f"{value!r} in the last column is no coreference value")
    # As in the official scorer, openings come before closings whatever their written order.
    for opens, entity, closes in found:
        if opens:
            cluster = entities.setdefault(entity, [])
            if closes:
                cluster.append((word, word))
            else:
                mentions.open(entity, line, word)
    for opens, entity, closes in found:
        # CLIN26 repeats the bare id on the words inside a mention.
        if not opens and not closes and entity not in mentions and entity not in _NO_MENTION:
            raise InputError.at(path, line, f"{value!r} in the last column is no coreference value")
    for opens, entity, closes in found:
        if closes and not opens:
            start = mentions.close(entity, line)
            entities[entity].append((start, word))


def cell(text: str, what: str, losses: Losses) -> str:
    """`text` as one tab-separated value."""
    if text.isalnum():
        return text
    written = re.sub(r"[\t\r\n]", " ", text).strip() or "_"
    losses[f"{what} changed, as they are empty or hold tabs, line ends or outer spaces"] += (
        written != text
    )
    return written


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        name = cell(document.name, "names", losses)
        label = re.sub(r"^#|\s", "_", name)
        brackets = brackets_by_word(document.clusters or [], losses)
        losses["mention heads left out"] += len(document.heads)
        losses["documents whose raw text is left out"] += document.text is not None
        losses["documents whose other CoNLL-U columns are left out"] += document.conllu is not None
        losses["documents whose language, scheme or genre is left out"] += bool(
            document.language or document.scheme or document.genre != genre_of(name)
        )
        yield f"#begin document ({name}); part {document.part:03}"
        for start, sentence in zip(document.sentence_starts, document.sentences):
            for index, word in enumerate(sentence):
                speaker = document.speakers[start + index] if document.speakers else ""
                value = "|".join(
                    "(" * bracket.opens + str(bracket.entity) + ")" * bracket.closes
                    for bracket in brackets.get(start + index, ())
                )
                word = cell(word, "words", losses)
                speaker = cell(speaker, "speakers", losses) if speaker else "-"
                place = f"{label}\t{document.part}\t{index}"
                yield f"{place}\t{word}\t-\t-\t-\t-\t-\t{speaker}\t*\t{value or '-'}"
            yield ""
        yield "#end document"
