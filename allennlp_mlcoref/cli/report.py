"""Print the tables of a results folder, or draw the thesis's figures from training runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.experiments.claims import report
lazy from allennlp_mlcoref.experiments.configs import read_config
lazy from allennlp_mlcoref.experiments.figures import draw
lazy from allennlp_mlcoref.experiments.records import record_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="FOLDER", help="a results folder, or run folders"
    )
    parser.add_argument("-o", "--output", type=Path, help="default: figures/ in the first run")
    parser.add_argument("--configs", type=Path, default=Path("training_configs"))


def run(options: Namespace) -> None:
    first, *others = options.folders
    if not record_files(first):
        print(*draw(options.folders, options.output or first / "figures"), sep="\n")
    elif others or options.output:
        raise InputError("give a results folder alone; its tables go to standard output")
    else:
        print(report(read_config(options.configs / "lib/claims.libsonnet"), first))
