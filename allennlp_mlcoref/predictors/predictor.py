"""The archive's default predictor: raw text or tokens in, entities out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from allennlp.data import DatasetReader, Instance
from allennlp.predictors import Predictor

from allennlp_mlcoref.corpora import jsonl, raw_text
from allennlp_mlcoref.corpora.document import Clusters, Document, Span, batches
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.data.fields import LANGUAGES, document_of, label_ids
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.models.preparing import prepare_for_prediction
from allennlp_mlcoref.predictors.file_job import FileJob
from allennlp_mlcoref.text.names import name_of


class Request(NamedTuple):
    document: Document
    echo: Record
    """The fields that the result repeats."""


@Predictor.register("mlcoref")
class CorefPredictor(Predictor):
    """Requests and results are described in docs/prediction.md."""

    file_job = FileJob

    def __init__(self, model: Any, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        if frozen:
            prepare_for_prediction(model)
        self._languages = list(label_ids(model.vocab, LANGUAGES))

    def predict_json(self, inputs: Record) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Record]) -> list[Record]:
        return list(self.stream(map(self.request, inputs)))

    def predict_instance(self, instance: Instance) -> Record:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Record]:
        return list(self.stream(self.request_for(document_of(i)) for i in instances))

    def dump_line(self, outputs: Record) -> str:
        return jsonl.dump(outputs) + "\n"

    def request(self, record: Record) -> Request:
        if not isinstance(record, dict):
            raise InputError('a request is an object, such as {"document": "Some text."}')
        document = jsonl.text_of(record, "request", likely=self._languages)
        if document.scheme is not None and document.scheme not in self._model.scheme_ids:
            known = list(self._model.scheme_ids)
            raise InputError(f"`scheme` must be one of {known}, not {document.scheme!r}")
        language = document.language or raw_text.identify_language(
            " ".join(document.words[:400]), self._languages
        )
        singletons = bool(jsonl.field(record, "singletons", bool))
        if singletons and not self._model.predicts_singletons:
            raise InputError("`singletons` needs a model with a mention loss and `singletons` on")
        return Request(
            replace(document, language=language, singletons=singletons).within_limit(),
            {name: record[name] for name in ("id", "doc_key", "part") if name in record},
        )

    def request_for(self, document: Document) -> Request:
        """For a document of a corpus, whose gold clusters the model must not see."""
        echo = {"doc_key": document.key} | ({"part": document.part} if document.part else {})
        return Request(replace(document, clusters=None), echo)

    def stream(
        self, requests: Iterable[Request], batch_size: int | None = None
    ) -> Iterator[Record]:
        """The results in input order. Requests are taken a batch at a time."""
        for batch in batches(requests, lambda request: request.document, batch_size):
            with torch.inference_mode():
                output = self._model([request.document for request in batch])
            yield from map(self._result, batch, output["clusters"], output["mention_scores"])

    def _result(self, request: Request, clusters: Clusters, scores: dict[Span, float]) -> Record:
        document = request.document
        text = " ".join(document.words) if document.text is None else document.text
        offsets = document.offsets or raw_text.locate(document.words, text)
        entities = []
        for cluster in clusters:
            ranges = [(offsets[first][0], offsets[last][1]) for first, last in cluster]
            mentions = [
                {"text": text[start:end], "start": start, "end": end, "score": round(scores[s], 4)}
                for s, (start, end) in zip(cluster, ranges)
            ]
            name = name_of([text[start:end] for start, end in ranges])
            entities.append({"name": name, "mentions": mentions})
        return request.echo | {
            "language": document.language,
            "scheme": self._model.scheme_of(document),
            "text": text,
            "document": document.words,
            "sentences": document.sentences,
            "clusters": [[list(span) for span in cluster] for cluster in clusters],
            "entities": entities,
        }
