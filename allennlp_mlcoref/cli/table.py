"""Train and evaluate the rows of a published table, and print it beside the published figures."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_mlcoref.cli.options import positive
lazy from allennlp_mlcoref.experiments.runner import Runner
lazy from allennlp_mlcoref.experiments.tables import make_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", help="such as thesis-table-8, thesis-figures or paper-table-1")
    parser.add_argument("--rows", nargs="+", metavar="CONFIG", help="only these, such as xlmr_en")
    parser.add_argument("--seeds", nargs="+", type=positive, help="default: as the paper has it")
    parser.add_argument("--gpu", help="its number; default: the first, if there is one")
    parser.add_argument("--stand-ins", action="store_true", help="open data and a small model")
    parser.add_argument("--overlay", type=Path, help="a Jsonnet object added to every config")
    parser.add_argument("--translator", help="a translation model in place of OPUS-MT")
    parser.add_argument("--configs", type=Path, default=Path("training_configs"))
    parser.add_argument("--runs", type=Path, help="default: runs, or runs/stand_ins")
    parser.add_argument("--results", type=Path, help="for the records; default: RUNS/results")


def run(options: Namespace) -> None:
    overlays = [options.configs / "lib/stand_ins.libsonnet"] * options.stand_ins
    runner = Runner(
        options.configs,
        options.runs or Path("runs/stand_ins" if options.stand_ins else "runs"),
        overlays + ([options.overlay] if options.overlay else []),
        results=options.results,
        gpu=options.gpu,
        translator=options.translator,
    )
    print(make_table(runner, options.table, options.rows, options.seeds))
