"""`allennlp evaluate`: whole documents, printed results, and predictions as a corpus file."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Tqdm
from allennlp.evaluation import Evaluator, SimpleEvaluator

from allennlp_mlcoref.corpora.formats import format_of, write_corpus
from allennlp_mlcoref.data.loader import CorefLoader
from allennlp_mlcoref.files import write_text
from allennlp_mlcoref.models.preparing import prepare_for_prediction
from allennlp_mlcoref.training.coverage import log_unusable


@Evaluator.register("mlcoref")
class CorefEvaluator(SimpleEvaluator):
    def __call__(
        self,
        model: Any,
        data_loader: Any,
        batch_weight_key: str | None = None,
        metrics_output_file: str | None = None,
        predictions_output_file: str | None = None,
    ) -> dict[str, Any]:
        if not isinstance(data_loader, CorefLoader):
            return super().__call__(
                model, data_loader, batch_weight_key, metrics_output_file, predictions_output_file
            )
        data_loader.for_evaluation()
        log_unusable(data_loader.corpora, model.max_span_width)
        prepare_for_prediction(model.eval())
        predictions = []
        with torch.inference_mode():
            for batch in Tqdm.tqdm(data_loader):
                for document, clusters in zip(batch["documents"], model(**batch)["clusters"]):
                    predictions.append(replace(document, clusters=clusters, heads={}))
        metrics = model.get_metrics(reset=True)
        metrics["loss"] = metrics.pop("coref_loss")
        print(report := json.dumps(metrics, indent=2))
        if metrics_output_file:
            write_text(Path(metrics_output_file), report + "\n")
        if predictions_output_file:
            path = Path(predictions_output_file)
            write_corpus(predictions, path, format_of(path) or "jsonl")
        return metrics


Evaluator.default_implementation = "mlcoref"
