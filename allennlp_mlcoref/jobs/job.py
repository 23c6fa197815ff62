"""From inputs to the pieces of an output, in order, whatever fails on the way."""

import json
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import chain
from typing import Any

from allennlp_mlcoref.corpora import jsonl
from allennlp_mlcoref.corpora.document import Clusters, Document
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.jobs.inputs import Input
from allennlp_mlcoref.jobs.journal import Journal, Piece
from allennlp_mlcoref.jobs.outputs import Html, Output, Resolved
from allennlp_mlcoref.text.results import with_text
lazy from allennlp_mlcoref.predictors.predictor import CorefPredictor
lazy from allennlp_mlcoref.predictors.requests import Request


class Job:
    """`options` are request fields for inputs without their own. `identity` tells jobs apart."""

    def __init__(
        self, predictor: CorefPredictor, output: Output, options: Record, identity: str
    ) -> None:
        self._predictor, self._output, self._options = predictor, output, options
        self._identity, self._entities = identity, 0

    def pieces(self, inputs: Iterable[Input], journal: Journal | None = None) -> Iterator[Piece]:
        rest = _uniquely_named(inputs)
        for item in rest if journal else ():
            if not (journal and (piece := journal.next_earlier(self._digest(item)))):
                rest = chain([item], rest)
                break
            self._entities += piece.entities
            yield piece
        for piece in self._new_pieces(rest):
            if journal:
                journal.add(piece)
            self._entities += piece.entities
            yield piece

    def _digest(self, item: Input) -> str:
        content: Any = item.content
        if isinstance(content, Document):
            content = jsonl.record_of(content), content.conllu
        described = json.dumps([self._identity, self._options, item.name, content], default=str)
        return sha256(described.encode()).hexdigest()[:32]

    def _new_pieces(self, inputs: Iterable[Input]) -> Iterator[Piece]:
        # What the predictor has read ahead, and the failures in between.
        waiting: deque[Piece | tuple[Input, Clusters | None]] = deque()

        def requests() -> Iterator[Request]:
            for item in inputs:
                try:
                    request, gold = self._request(item)
                except InputError as error:
                    waiting.append(self._failure(item, error))
                else:
                    waiting.append((item, gold))
                    yield request

        for request, result in self._predictor.stream(requests()):
            while isinstance(first := waiting.popleft(), Piece):
                yield first
            item, gold = first
            done = Resolved(item.name, request.document, request.echo, result, gold, self._entities)
            yield Piece(self._digest(item), self._output.piece(done), len(result.entities), None)
        yield from (piece for piece in waiting if isinstance(piece, Piece))

    def _request(self, item: Input) -> tuple[Request, Clusters | None]:
        content, reader = item.content, self._predictor.requests
        if isinstance(content, InputError):
            raise content
        try:
            if isinstance(content, Document):
                request, gold = reader.from_document(content, self._options), content.clusters
            else:
                request, gold = reader.from_record(self._options | content), None
                if isinstance(self._output, Html):
                    gold = jsonl.with_annotation(with_text(request.document), content).clusters
        except InputError as error:
            raise InputError.at(item.source, None, error) from None
        if not request.document.singletons:
            gold = replace(request.document, clusters=gold).without_singletons().clusters
        return request, gold

    def _failure(self, item: Input, error: InputError) -> Piece:
        record = item.content if isinstance(item.content, dict) else {}
        echo: Record = {name: record[name] for name in ("id", "doc_key") if name in record}
        text = self._output.failure(item.name, echo, str(error))
        return Piece(self._digest(item), text, 0, str(error))


def _uniquely_named(inputs: Iterable[Input]) -> Iterator[Input]:
    """A corpus file cannot hold two documents of one name."""
    seen: Counter[str] = Counter()
    for item in inputs:
        seen[item.name] += 1
        yield item if seen[item.name] == 1 else item._replace(name=f"{item.name}~{seen[item.name]}")
