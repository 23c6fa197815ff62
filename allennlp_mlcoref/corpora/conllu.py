"""Reads CoNLL-U with `Entity=` brackets, as CorefUD and GUM have it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from allennlp_mlcoref.corpora.brackets import OpenMentions
from allennlp_mlcoref.corpora.document import Document, Losses, Span, genre_of, known_speakers
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines

FIELDS = "eid-etype-head-other"
COMMENT = re.compile(r"#\s*([^=]*?)\s*(?:=\s*(.*))?")
_NEWDOC = re.compile(r"#\s*newdoc\b\s*(?:id\s*=\s*(.*))?")
_ROW_ID = re.compile(r"\d+(?:([-.])\d+)?")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PIECE = re.compile(r"(.+)\[(\d+)/(\d+)\]")


@dataclass
class _Mention:
    entity: str
    head: int | None
    """Counted from 1 over the mention's nodes, empty ones included."""
    pieces: list[range] = field(default_factory=list)
    expected: int = 1
    line: int = 0


def read(path: Path, losses: Losses) -> Iterator[Document]:
    lines = [line.rstrip() for line in read_lines(path)]
    starts = [index for index, line in enumerate(lines) if _NEWDOC.match(line)]
    if any(line and line[0] != "#" for line in lines[: starts[0] if starts else None]):
        starts.insert(0, 0)
    elif starts:
        starts[0] = 0
    fields = FIELDS
    for count, (start, end) in enumerate(zip(starts, [*starts[1:], len(lines)])):
        parser = _Parser(path, fields)
        for number in range(start, end):
            parser.take(lines[number], number + 1)
        # The header may stand once for the whole file.
        fields = parser.comments["global.Entity"]
        yield parser.document(path.stem + (f"-{count}" if count else ""), lines[start:end], losses)


def tree_head(span: Span, parents: list[int | None]) -> int | None:
    """The highest word of a span in the dependency tree, if there is a tree."""

    def depth(word: int) -> int:
        steps, parent = 0, parents[word]
        while parent is not None and parent >= 0 and steps < len(parents):
            steps, parent = steps + 1, parents[parent] if parent < len(parents) else None
        return steps

    words = range(span[0], span[1] + 1)
    return None if any(parents[word] is None for word in words) else min(words, key=depth)


def tree_parents(lines: list[str]) -> list[int | None]:
    """Each word's parent, counted over the document: -1 for a root, None without a parse."""
    parents: list[int | None] = []
    for row in (line.split("\t") for line in lines):
        if row[0].isdecimal():
            zero = len(parents) - int(row[0])
            parents.append(
                -1 if row[6] == "0" else zero + int(row[6]) if row[6].isdecimal() else None
            )
    return parents


class _Parser:
    def __init__(self, path: Path, fields: str) -> None:
        self.path = path
        self.comments = {"global.Entity": fields}
        self.sentences: list[list[str]] = [[]]
        self.speakers: list[str] = []
        self.nodes: list[int | None] = []  # the word of each node; None for an empty node
        self.open: OpenMentions[tuple[_Mention, int]] = OpenMentions(path)
        self.mentions: list[_Mention] = []
        self.discontinuous: dict[str, list[_Mention]] = {}

    def take(self, line: str, number: int) -> None:
        if not line:
            if self.sentences[-1]:
                self.sentences.append([])
                self.comments.pop("speaker", None)
            return
        if comment := COMMENT.fullmatch(line):
            self.comments[" ".join(comment[1].split())] = comment[2] or ""
            return
        row = line.split("\t")
        kind = _ROW_ID.fullmatch(row[0])
        if len(row) != 10 or not kind:
            cause = f"expected a word number and 10 tab-separated columns, found {len(row)}"
            raise InputError.at(self.path, number, cause)
        if kind[1] == "-":
            if "Entity=" in row[9]:
                raise InputError.at(self.path, number, "Entity= belongs on words, not on a range")
            return
        if kind[1] == ".":
            self.nodes.append(None)
        else:
            if int(row[0]) != len(self.sentences[-1]) + 1:
                cause = f"word {row[0]} follows word {len(self.sentences[-1])}; a line is missing"
                raise InputError.at(self.path, number, cause)
            self.nodes.append(len(self.speakers))
            self.sentences[-1].append(row[1])
            self.speakers.append(self.comments.get("speaker", ""))
        for item in row[9].split("|"):
            if item.startswith("Entity="):
                self._brackets(item.removeprefix("Entity="), number)

    def _brackets(self, value: str, line: int) -> None:
        if not value or _BRACKET.sub("", value):
            raise InputError.at(self.path, line, f"cannot read the brackets of Entity={value}")
        node = len(self.nodes) - 1
        for opening, closed, label in _BRACKET.findall(value):
            if opening:
                values = dict(zip(self.comments["global.Entity"].split("-"), opening.split("-")))
                label = values.get("eid") or values.get("GRP") or opening.split("-")[0]
                self.open.open(label, line, (self._mention(label, values, line), node))
            if closed or not opening:
                mention, start = self.open.close(label, line)
                mention.pieces.append(range(start, node + 1))

    def _mention(self, label: str, values: dict[str, str], line: int) -> _Mention:
        piece = _PIECE.fullmatch(label)
        if piece and int(piece[2]) > 1:
            for mention in reversed(self.discontinuous.get(piece[1], [])):
                if (len(mention.pieces) + 1, mention.expected) == (int(piece[2]), int(piece[3])):
                    return mention
            raise InputError.at(self.path, line, f"the piece before {label} is missing")
        head = values.get("head", "")
        mention = _Mention(label, int(head) if head.isdecimal() else None, line=line)
        if piece:
            mention.entity, mention.expected = piece[1], int(piece[3])
            self.discontinuous.setdefault(piece[1], []).append(mention)
        self.mentions.append(mention)
        return mention

    def document(self, fallback_name: str, lines: list[str], losses: Losses) -> Document:
        self.open.finish()
        parents = tree_parents(lines)
        entities: dict[str, list[Span]] = {}
        heads: dict[Span, int] = {}
        for mention in self.mentions:
            if len(mention.pieces) != mention.expected:
                raise InputError.at(self.path, mention.line, "a piece of this mention is missing")
            nodes = [self.nodes[node] for piece in mention.pieces for node in piece]
            if mention.head is not None and not 1 <= mention.head <= len(nodes):
                cause = f"head {mention.head} lies outside a mention of {len(nodes)} words"
                raise InputError.at(self.path, mention.line, cause)
            head = nodes[mention.head - 1] if mention.head else None
            pieces = [[w for n in p if (w := self.nodes[n]) is not None] for p in mention.pieces]
            if not (pieces := [piece for piece in pieces if piece]):
                losses["mentions left out, as they hold only empty nodes"] += 1
                continue
            losses["discontinuous mentions cut to one piece"] += len(pieces) > 1
            words = next((piece for piece in pieces if head in piece), pieces[-1])
            span = words[0], words[-1]
            entities.setdefault(mention.entity, []).append(span)
            if (head := tree_head(span, parents) if head is None else head) is not None:
                heads[span] = head
        name = self.comments.get("newdoc id") or fallback_name
        part = self.comments.get("meta::part", "")
        return Document(
            name.removesuffix(f"_{part}") if part.isdecimal() else name,
            [sentence for sentence in self.sentences if sentence],
            [sorted(cluster) for cluster in entities.values()],
            part=int(part) if part.isdecimal() else 0,
            speakers=known_speakers(self.speakers),
            language=self.comments.get("meta::language"),
            scheme=self.comments.get("meta::scheme"),
            genre=self.comments.get("meta::genre") or genre_of(name),
            heads=heads,
            conllu=lines,
        )
