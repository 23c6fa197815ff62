"""Times every interface on 2,000 one-sentence texts and on the same words as one long text.

Commands are timed as whole processes. Run it from the repository's root, on an idle machine.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import spacy

import allennlp_mlcoref
from allennlp_mlcoref.corpora.cropping import crop
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import read_corpus, write_corpus
from allennlp_mlcoref.text.detokenising import detokenise
from allennlp_mlcoref.text.tables import markdown

TEXTS = 2000
LONGEST_SENTENCE = 16
PLUGIN = "--include-package", "allennlp_mlcoref"


def seconds(program: str, *arguments: object) -> float:
    began = time.perf_counter()
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - began


def inputs(corpus: str) -> dict[str, list[Document]]:
    short = [
        crop(document, start, end)
        for document in read_corpus(corpus)
        for start, end in pairwise(document.sentence_starts)
        if 3 < end - start <= LONGEST_SENTENCE
    ][:TEXTS]
    clusters, offset = [], 0
    for document in short:
        clusters += [[(a + offset, b + offset) for a, b in c] for c in document.clusters]
        offset += len(document.words)
    return {
        "short": [Document(str(n), d.sentences, d.clusters) for n, d in enumerate(short)],
        "long": [Document("long", [d.words for d in short], clusters)],
    }


def measure(documents: list[Document], options: argparse.Namespace, folder: Path) -> dict:
    corpus, requests_file = folder / "corpus.conll", folder / "requests.jsonl"
    write_corpus(documents, corpus)
    requests = [{"document": " ".join(map(detokenise, d.sentences))} for d in documents]
    requests_file.write_text("\n".join(map(json.dumps, requests)))
    one_epoch = {
        "train_data_path": str(corpus),
        "validation_data_path": None,
        "trainer.num_epochs": 1,
        "data_loader.max_batch_words": 800,
    }
    train = "train", options.config, "-s", folder / "run", "-f", "-o", json.dumps(one_epoch)
    predict = "predict", options.archive, requests_file, "--silent", "--output-file", folder / "p"
    resolve = "resolve", requests_file, "--model", options.archive, "--output"
    result = {
        "`allennlp train`, one epoch": seconds("allennlp", *train, *PLUGIN),
        "`allennlp evaluate`": seconds("allennlp", "evaluate", options.archive, corpus, *PLUGIN),
        "`allennlp predict`": seconds("allennlp", *predict, *PLUGIN),
        "`mlcoref resolve`, to JSON lines": seconds("mlcoref", *resolve, folder / "r.jsonl"),
        "`mlcoref resolve`, to a page": seconds("mlcoref", *resolve, folder / "r.html"),
        "`mlcoref score`": seconds("mlcoref", "score", corpus, corpus),
        "`mlcoref convert`": seconds("mlcoref", "convert", corpus, folder / "corpus.conllu"),
    }
    predictor = allennlp_mlcoref.load(options.archive)
    nlp = spacy.blank("en")
    nlp.add_pipe("mlcoref").predictor = predictor
    for name, call in (("Python", predictor), ("`nlp.pipe`", nlp.pipe)):
        began = time.perf_counter()
        list(call(request["document"] for request in requests))
        result[f"{name}, after loading"] = time.perf_counter() - began
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("corpus", help="such as data/gum/dep")
    parser.add_argument("--config", default="training_configs/litbank.jsonnet")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        one = Path(scratch, "one.jsonl")
        one.write_text('{"document": "Mira called her brother. He was out."}')
        predict = "predict", options.archive, one, *PLUGIN
        print(
            f"One short text, best of 3: {min(seconds('allennlp', *predict) for _ in '123'):.1f} s"
        )
        print(f"mlcoref --help: {seconds('mlcoref', '--help'):.2f} s", flush=True)
        texts = inputs(options.corpus)
        short, long = (measure(documents, options, Path(scratch)) for documents in texts.values())
    header = [
        "Seconds",
        f"{len(texts['short']):,} texts",
        f"{len(texts['long'][0].words):,} words in one",
    ]
    print(markdown(header, [(name, f"{short[name]:.1f}", f"{long[name]:.1f}") for name in short]))


if __name__ == "__main__":
    main()
