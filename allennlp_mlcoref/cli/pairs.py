"""List the source-target mention pairs that a cross-lingual model predicts."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from allennlp_mlcoref.cli.options import CORPUS
from allennlp_mlcoref.text.tables import markdown
lazy from allennlp_mlcoref.data.readers import ParallelReader
lazy from allennlp_mlcoref.experiments.pairs import count_pairs, load_model, predict_pairs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", help="a model trained with `cross_lingual`")
    parser.add_argument("corpus", help=f"the output of `translate`, ParCorFull, or {CORPUS}")
    parser.add_argument(
        "--target", help="the translation, if the corpus has none: `copy`, text or a corpus"
    )
    parser.add_argument("--target-language")
    parser.add_argument("--aligned", choices=("sentences", "documents"), default="sentences")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--cuda-device", type=int, default=-1)


def run(options: Namespace) -> None:
    reader = ParallelReader(
        target=options.target, target_language=options.target_language, aligned=options.aligned
    )
    documents = reader.documents(options.corpus)
    model = load_model(options.archive, options.cuda_device)
    pairs = [pair for document in documents for pair in predict_pairs(model, document)]
    counts = count_pairs(pairs)
    if options.json:
        print(json.dumps({"counts": counts, "pairs": list(map(asdict, pairs))}, ensure_ascii=False))
        return
    for pair in pairs:
        print(f"{pair.document}\t{pair.score:.2f}\t{pair.source_context}\t{pair.target_context}")
    rows = [
        (k.replace("_", " "), "not known" if n is None else f"{n:,}") for k, n in counts.items()
    ]
    print("\n" + markdown(["", "Count"], rows))
