"""F-coref against the shipped model: words per second from raw text, each at its defaults.

F-coref needs an environment of its own, which runs this same file. Its tokenizers library has no
build for newer Pythons:

    python3.12 -m venv fastcoref-env
    fastcoref-env/bin/pip install torch==2.11.0 fastcoref==2.1.6 transformers==4.44.2

Where its weights cannot be had, its architecture is timed with random ones, and the report says so.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def fastcoref(scratch: str, _: str):
    import spacy
    from fastcoref import FCoref
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoTokenizer

    # It claims a fused attention that its RoBERTa lacks in transformers 4.44.
    FCorefModel._supports_sdpa = False
    # It uses spaCy's tokenizer alone, so a blank pipeline does the same work as its default.
    options = {"nlp": spacy.blank("en"), "enable_progress_bar": False}
    try:
        model, weights = FCoref(**options), "trained"
    except OSError:
        base = "FacebookAI/roberta-base"
        config = AutoConfig.from_pretrained(base, num_hidden_layers=6)
        config.coref_head = {
            "max_span_length": 30,
            "top_lambda": 0.25,
            "ffnn_size": 1024,
            "dropout_prob": 0.3,
            "max_segment_len": 512,
        }
        FCorefModel(config).save_pretrained(scratch)
        AutoTokenizer.from_pretrained(base).save_pretrained(scratch)
        model, weights = FCoref(scratch, **options), "random"
    return lambda texts: [result.get_clusters() for result in model.predict(texts)], weights


def ours(_: str, precision: str):
    import allennlp_mlcoref

    predictor = allennlp_mlcoref.load(precision=precision)
    return lambda texts: list(predictor(texts)), "trained"


def serve(name: str, precision: str) -> None:
    """Answers each line of texts with the seconds that they took."""
    with tempfile.TemporaryDirectory() as scratch:
        resolve, weights = {"fastcoref": fastcoref, "ours": ours}[name](scratch, precision)
        for line in sys.stdin:
            texts, began = json.loads(line), time.perf_counter()
            resolve(texts)
            print(json.dumps([time.perf_counter() - began, weights]), flush=True)


def main() -> None:
    from allennlp_mlcoref.corpora.formats import read_corpus
    from allennlp_mlcoref.text.detokenising import detokenise

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="such as fastcoref-env/bin/python")
    parser.add_argument("--short", default="data/gap/gap-validation.tsv")
    parser.add_argument("--long", default="data/litbank@dev")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--precision", default="auto", help="ours")
    options = parser.parse_args()
    with Path(options.short).open(encoding="utf-8") as file:
        short = [row["Text"] for row in csv.DictReader(file, delimiter="\t")][:250]
    long = [" ".join(map(detokenise, d.sentences)) for d in read_corpus(options.long)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = {
        name: subprocess.Popen([python, __file__, "--serve", name, options.precision], **pipes)
        for name, python in (("fastcoref", options.python), ("ours", sys.executable))
    }
    report: dict = {}

    def timed(name: str, texts: list[str]) -> float:
        print(json.dumps(texts), file=workers[name].stdin, flush=True)
        seconds, report[f"{name}_weights"] = json.loads(workers[name].stdout.readline())
        return seconds

    for name in workers:
        timed(name, short[:5])
    for kind, texts in (("short", short), ("long", long)):
        turns = [[timed(name, texts) for name in workers] for _ in range(options.rounds)]
        theirs, own = map(min, zip(*turns))
        words = sum(len(text.split()) for text in texts)
        report[kind] = {"fastcoref": words / theirs, "ours": words / own, "ratio": theirs / own}
    for worker in workers.values():
        worker.communicate()
    print(json.dumps(report))


if __name__ == "__main__":
    serve(*sys.argv[2:]) if sys.argv[1:2] == ["--serve"] else main()
