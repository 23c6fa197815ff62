"""The archive's default predictor: raw text or tokens in, entities out."""

from dataclasses import replace
from typing import Any

import torch
from allennlp.data import DatasetReader, Instance
from allennlp.predictors import Predictor

from allennlp_mlcoref.corpora import jsonl, raw_text
from allennlp_mlcoref.corpora.document import Clusters, Document, Span
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.data.fields import LANGUAGES, document_of, label_ids
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.text.names import name_of


@Predictor.register("mlcoref")
class CorefPredictor(Predictor):
    """Requests and results are described in docs/prediction.md."""

    def __init__(self, model: Any, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._languages = list(label_ids(model.vocab, LANGUAGES))
        self._requests_read = 0

    def predict_json(self, inputs: Record) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Record]) -> list[Record]:
        results = self._predict([self._document(request) for request in inputs])
        return [
            ({"id": request["id"]} if "id" in request else {}) | result
            for request, result in zip(inputs, results)
        ]

    def predict_instance(self, instance: Instance) -> Record:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Record]:
        documents = [replace(document_of(instance), clusters=None) for instance in instances]
        return [
            {"doc_key": document.key} | result
            for document, result in zip(documents, self._predict(documents))
        ]

    def load_line(self, line: str) -> Record:
        self._requests_read += 1
        try:
            return jsonl.parse(line.removeprefix("\ufeff"))
        except InputError as error:
            raise InputError(f"request {self._requests_read}: {error}") from None

    def dump_line(self, outputs: Record) -> str:
        return jsonl.dump(outputs) + "\n"

    def _document(self, request: Record) -> Document:
        if not isinstance(request, dict):
            raise InputError('a request is an object, such as {"document": "Some text."}')
        document = jsonl.text_of(request, "request", self._languages)
        if document.scheme is not None and document.scheme not in self._model.scheme_ids:
            known = list(self._model.scheme_ids)
            raise InputError(f"`scheme` must be one of {known}, not {document.scheme!r}")
        language = document.language or raw_text.identify_language(
            " ".join(document.words[:400]), self._languages
        )
        singletons = bool(jsonl.field(request, "singletons", bool))
        if singletons and not self._model.predicts_singletons:
            raise InputError("`singletons` needs a model with a mention loss and `singletons` on")
        return replace(document, language=language, singletons=singletons)

    def _predict(self, documents: list[Document]) -> list[Record]:
        with torch.inference_mode():
            output = self._model(documents)
        return list(map(self._result, documents, output["clusters"], output["mention_scores"]))

    def _result(self, document: Document, clusters: Clusters, scores: dict[Span, float]) -> Record:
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
        return {
            "language": document.language,
            "scheme": self._model.scheme_of(document),
            "text": text,
            "document": document.words,
            "sentences": document.sentences,
            "clusters": [[list(span) for span in cluster] for cluster in clusters],
            "entities": entities,
        }
