"""The archive's default predictor: raw text or tokens in, entities out."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any, overload

import torch
from allennlp.data import DatasetReader, Instance
from allennlp.predictors import Predictor

from allennlp_mlcoref.corpora import jsonl
from allennlp_mlcoref.corpora.document import batches
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.data.fields import document_of
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.models.preparing import prepare_for_prediction
from allennlp_mlcoref.predictors.file_job import FileJob
from allennlp_mlcoref.predictors.requests import OPTIONS, Request, RequestReader
from allennlp_mlcoref.text.results import Result, result_of


@Predictor.register("mlcoref")
class CorefPredictor(Predictor):
    """Requests and results are described in docs/prediction.md."""

    file_job = FileJob

    def __init__(self, model: Any, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        if frozen:
            prepare_for_prediction(model)
        self.requests = RequestReader(model)
        # One batch already uses every core, so callers take turns.
        self._lock = threading.Lock()

    @overload
    def __call__(self, texts: str | Record, **options: Any) -> Result: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, texts: Iterable[str | Record], **options: Any) -> Iterator[Result]: ...
    def __call__(self, texts: Any, **options: Any) -> Result | Iterator[Result]:
        """The result of a text or request; for an iterable of them, the results, lazily.

        `options` are a request's fields, for the texts that do not have their own.
        """
        if unknown := sorted(options.keys() - set(OPTIONS)):
            raise InputError(f"unknown option `{unknown[0]}`; there are {', '.join(OPTIONS)}")

        def request(text: Any) -> Request:
            if not isinstance(text, str | dict):
                raise InputError(f"a text is a string or a dict, not {type(text).__name__}")
            record = {"document": text} if isinstance(text, str) else text
            return self.requests.from_record(options | record)

        single = isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable)
        results = (result for _, result in self.stream(map(request, [texts] if single else texts)))
        return next(results) if single else results

    def predict_json(self, inputs: Record) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Record]) -> list[Record]:
        return list(self.stream_json(map(self.requests.from_record, inputs)))

    def predict_instance(self, instance: Instance) -> Record:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Record]:
        return list(self.stream_json(map(self.request_for, instances)))

    def dump_line(self, outputs: Record) -> str:
        return jsonl.dump(outputs) + "\n"

    def request_for(self, instance: Instance) -> Request:
        document = document_of(instance)
        singletons = document.singletons and self._model.predicts_singletons
        return self.requests.from_document(document, {"singletons": singletons})

    def stream_json(
        self, requests: Iterable[Request], batch_size: int | None = None
    ) -> Iterator[Record]:
        return (r.echo | result.to_json() for r, result in self.stream(requests, batch_size))

    def stream(
        self, requests: Iterable[Request], batch_size: int | None = None
    ) -> Iterator[tuple[Request, Result]]:
        """The one path of every interface. Requests are taken a batch at a time, in order."""
        for batch in batches(requests, lambda request: request.document, batch_size):
            with self._lock, torch.inference_mode():
                output = self._model([request.document for request in batch])
            for place, request in enumerate(batch):
                result = result_of(
                    request.document,
                    output["clusters"][place],
                    output["mention_scores"][place],
                    links=output["links"][place],
                    calibration=self._model.decoder.calibration,
                    phrases=output["phrases"][place],
                    min_score=request.min_score,
                    id=request.echo.get("id"),
                )
                yield request, result
