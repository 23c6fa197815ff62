"""Count what is in a corpus, or in an epoch of a training config."""

import json
from argparse import ArgumentParser, Namespace

from allennlp_mlcoref.cli.options import CORPUS, add_reading, reading
from allennlp_mlcoref.text.tables import markdown
lazy from allennlp_mlcoref.corpora.formats import read_corpus
lazy from allennlp_mlcoref.corpora.statistics import statistics
lazy from allennlp_mlcoref.experiments.configs import read_config
lazy from allennlp_mlcoref.experiments.mix_counts import mix_counts, mix_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", help=f"a .jsonnet config or a run's config.json; or {CORPUS}")
    parser.add_argument("--json", action="store_true")
    add_reading(parser)


def run(options: Namespace) -> None:
    if options.input.endswith((".jsonnet", "config.json")):
        counts = mix_counts(read_config(options.input))
        print(json.dumps(counts, indent=2) if options.json else mix_table(counts))
        return
    result = statistics(read_corpus(options.input, **reading(options)))
    if options.json:
        print(json.dumps(result, indent=2))
        return
    result |= {f"mentions of width {band}": n for band, n in result.pop("widths").items()}
    print(markdown(["", "Count"], [(k.replace("_", " "), f"{n:,}") for k, n in result.items()]))
