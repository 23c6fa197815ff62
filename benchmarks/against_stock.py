"""Stock's CoreferenceResolver against ours: the same weights, text and threads, taking turns.

Each contestant has a process of its own. Stock needs over 7 GB for a 2,000-word document.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import torch

from allennlp_mlcoref.corpora.cropping import crop
from allennlp_mlcoref.corpora.document import Document, distinct
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.scoring.metrics import count, scores

WINDOW_WORDS = 500
# Random scorers leave near ties among the kept spans, which rounding may decide either way.
AGREEMENT = 0.99


def stock_config(encoder: str) -> dict:
    from transformers import AutoConfig

    size = AutoConfig.from_pretrained(encoder).hidden_size
    tokens = {
        "tokens": {
            "type": "pretrained_transformer_mismatched",
            "model_name": encoder,
            "max_length": 512,
        }
    }
    net = {"num_layers": 2, "hidden_dims": 1000, "activations": "relu", "dropout": 0.3}
    return {
        "dataset_reader": {"type": "coref", "token_indexers": tokens, "max_span_width": 30},
        "model": {
            "type": "coref",
            "text_field_embedder": {"token_embedders": tokens},
            "context_layer": {"type": "pass_through", "input_dim": size},
            "mention_feedforward": net | {"input_dim": 3 * size + 20},
            "antecedent_feedforward": net | {"input_dim": 9 * size + 80},
            "feature_size": 20,
            "max_span_width": 30,
            "spans_per_word": 0.4,
            "max_antecedents": 50,
            "coarse_to_fine": True,
        },
    }


class Contestant:
    optimizer = None

    def step(self, document: Document) -> None:
        from allennlp.common import Params
        from allennlp.training.optimizers import Optimizer

        if self.optimizer is None:
            self.optimizer = Optimizer.from_params(
                Params({"type": self.optimizer_type, "lr": 1e-6}),
                model_parameters=list(self.model.train().named_parameters()),
            )
        self.optimizer.zero_grad()
        self.loss(document).backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1)
        self.optimizer.step()


class Stock(Contestant):
    optimizer_type = "huggingface_adamw"

    def __init__(self, folder: Path, encoder: str) -> None:
        import allennlp_models.coref  # noqa: F401
        from allennlp.common import Params
        from allennlp.data import DatasetReader, Vocabulary
        from allennlp.models import Model

        config = Params(stock_config(encoder))
        torch.manual_seed(0)
        self.reader = DatasetReader.from_params(config.duplicate()["dataset_reader"])
        self.model = Model.from_params(config.duplicate()["model"], vocab=Vocabulary()).eval()
        if not (folder / "best.th").exists():
            config.to_file(folder / "config.json")
            torch.save(self.model.state_dict(), folder / "best.th")

    def predict(self, document: Document) -> list:
        output = self.model.forward_on_instance(self.reader.text_to_instance(document.sentences))
        return output["clusters"]

    def loss(self, document: Document):
        from allennlp.data import Batch

        batch = Batch([self.reader.text_to_instance(document.sentences, document.clusters)])
        batch.index_instances(self.model.vocab)
        return self.model(**batch.as_tensor_dict())["loss"]


class Ours(Contestant):
    optimizer_type = "mlcoref_adamw"

    def __init__(self, folder: Path, precision: str, training: bool = False) -> None:
        from allennlp.models import load_archive

        from allennlp_mlcoref.plugin import CorefPredictor

        archive = load_archive(folder / "ours", overrides={"model.precision": precision})
        self.model = archive.model
        self.predictor = None if training else CorefPredictor.from_archive(archive)

    def predict(self, document: Document) -> list:
        clusters = self.predictor.predict_json({"sentences": document.sentences})["clusters"]
        return [list(map(tuple, cluster)) for cluster in clusters]

    def loss(self, document: Document):
        return self.model([document])["loss"]


def convert(folder: Path) -> None:
    from allennlp_mlcoref.models.stock import convert_run

    convert_run(str(folder), folder / "ours")


def start(threads: int, kind: type, *arguments) -> None:
    global contestant
    torch.set_num_threads(threads)
    contestant = kind(*arguments)


def timed(method: str, documents: list[Document]) -> dict:
    began = time.perf_counter()
    results = [getattr(contestant, method)(document) for document in documents]
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (
        30 if sys.platform == "darwin" else 20
    )
    return {"seconds": seconds, "peak_gb": peak, "results": results}


def process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"))


def race(entries: dict, method: str, warm_up: Document, documents: list, options) -> dict:
    """Each one's last turn, with its best time: other load on the machine only ever adds."""
    workers, turns = {}, {name: [] for name in entries}
    for name, arguments in entries.items():
        workers[name] = process()
        workers[name].submit(start, options.threads, *arguments).result()
        workers[name].submit(timed, method, [warm_up]).result()
        if not (options.folder / "ours").exists():
            with process() as converter:
                converter.submit(convert, options.folder).result()
    for _ in range(options.rounds):
        for name, worker in workers.items():
            turns[name].append(worker.submit(timed, method, documents).result())
            print(f"{method}, {name}: {turns[name][-1]['seconds']:.2f} s", file=sys.stderr)
    for worker in workers.values():
        worker.shutdown()
    return {
        name: own[-1] | {"seconds": min(turn["seconds"] for turn in own)}
        for name, own in turns.items()
    }


def first_words(document: Document, words: int) -> Document:
    end = min(document.sentence_starts[1:], key=lambda start: abs(start - words))
    return crop(replace(document, clusters=distinct(document.clusters or [])), 0, end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="such as data/litbank@dev")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--documents", type=int, default=1, help="how many to predict")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base")
    options = parser.parse_args()
    documents = read_corpus(options.corpus)[: options.documents]
    window = first_words(documents[0], WINDOW_WORDS).without_singletons()

    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder = Path(scratch)
        stock = Stock, folder, options.encoder
        entries = {
            "stock": stock,
            "fp32": (Ours, folder, "fp32"),
            "default": (Ours, folder, "auto"),
        }
        if torch.cpu._is_vnni_supported():
            entries["int8"] = Ours, folder, "int8"
        predict = race(entries, "predict", first_words(window, 100), documents, options)
        entries = {"stock": stock, "default": (Ours, folder, "auto", True)}
        train = race(entries, "step", first_words(window, 50), [window], options)

    pairs = list(zip(predict["stock"]["results"], predict["fp32"]["results"]))
    agreement = scores(sum(count(*pair) for pair in pairs))["conll_f1"]
    identical = all(sorted(theirs) == sorted(ours) for theirs, ours in pairs)
    if not identical and agreement < AGREEMENT:
        sys.exit(f"The fp32 results differ: ours score {agreement:.4f} against stock's.")
    words = sum(len(document.words) for document in documents)
    report = {
        "predict_fp32": predict["stock"]["seconds"] / predict["fp32"]["seconds"],
        "predict_default": predict["stock"]["seconds"] / predict["default"]["seconds"],
        "train_step": train["stock"]["seconds"] / train["default"]["seconds"],
        "memory": predict["stock"]["peak_gb"] / predict["default"]["peak_gb"],
        "fp32_identical": identical,
        "fp32_agreement": agreement,
        "words": words,
        "words_per_second": {name: words / own["seconds"] for name, own in predict.items()},
        "peak_gb": {name: own["peak_gb"] for name, own in predict.items()},
        "step_words": len(window.words),
        "step_seconds": {name: own["seconds"] for name, own in train.items()},
    }
    lines = (f"{name}: {value}" for name, value in report.items())
    print(json.dumps(report) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
