"""The output formats of `mlcoref resolve`. Each input becomes one piece of text."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from allennlp_mlcoref.corpora import conll, conllu_writer, jsonl
from allennlp_mlcoref.corpora.document import Clusters, Document, Losses
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.text import page
from allennlp_mlcoref.text.results import Result


class Resolved(NamedTuple):
    name: str
    document: Document
    echo: Record
    result: Result
    gold: Clusters | None
    entities_before: int
    """In the output so far."""


class Output:
    """The rewritten text. A failed input leaves an empty line, so that the others keep theirs."""

    def __init__(self) -> None:
        self.losses = Losses()

    def head(self) -> str:
        return ""

    def piece(self, resolved: Resolved) -> str:
        return resolved.result.resolved.removesuffix("\n") + "\n"

    def failure(self, name: str, echo: Record, error: str) -> str:
        return "\n"

    def tail(self) -> str:
        return ""


class JsonLines(Output):
    def piece(self, resolved: Resolved) -> str:
        return jsonl.dump(resolved.echo | resolved.result.to_json()) + "\n"

    def failure(self, name: str, echo: Record, error: str) -> str:
        return jsonl.dump({"id": name} | echo | {"error": error}) + "\n"


class Csv(Output):
    def head(self) -> str:
        return _rows([("id", "entity", "name", "text", "start", "end", "score", "error")])

    def piece(self, resolved: Resolved) -> str:
        return _rows(
            (resolved.name, number, entity.name, m.text, m.start, m.end, m.score, "")
            for number, entity in enumerate(resolved.result.entities)
            for m in entity.mentions
        )

    def failure(self, name: str, echo: Record, error: str) -> str:
        return _rows([(name, *[""] * 6, error)])


def _rows(rows: Iterable[tuple[object, ...]]) -> str:
    def inert(cell: object) -> object:
        risky = isinstance(cell, str) and (
            cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
        )
        return f"'{cell}" if risky else cell

    # Quoted, so that a spreadsheet that splits at semicolons cannot start a cell inside the text.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(map(inert, row) for row in rows)
    return text.getvalue()


class Conll(Output):
    def piece(self, resolved: Resolved) -> str:
        name, document = resolved.name, resolved.document
        # Raw text, language and scheme have no place here, which is no news to whoever asks for it.
        document = replace(
            document,
            name=name.removesuffix(f"_{document.part}") if document.part else name,
            clusters=resolved.result.clusters,
            heads={},
            text=None,
        )
        return "".join(f"{line}\n" for line in self._lines(document, resolved.entities_before))

    def _lines(self, document: Document, entities_before: int) -> Iterable[str]:
        return conll.write([replace(document, language=None, scheme=None)], self.losses)

    def failure(self, name: str, echo: Record, error: str) -> str:
        return ""


class Conllu(Conll):
    def _lines(self, document: Document, entities_before: int) -> Iterable[str]:
        return conllu_writer.write([document], self.losses, entities_before + 1)


class Html(Output):
    def head(self) -> str:
        return page.head()

    def piece(self, resolved: Resolved) -> str:
        return page.section(resolved.name, resolved.document, resolved.result, resolved.gold)

    def failure(self, name: str, echo: Record, error: str) -> str:
        return page.failure(name, error)

    def tail(self) -> str:
        return page.TAIL


OUTPUTS = {
    "text": Output,
    "jsonl": JsonLines,
    "csv": Csv,
    "conll": Conll,
    "conllu": Conllu,
    "html": Html,
}
