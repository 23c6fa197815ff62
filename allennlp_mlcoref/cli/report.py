"""Draw the thesis's figures from the logs of training runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument("-o", "--output", type=Path, help="default: figures/ in the first run")


def run(options: Namespace) -> None:
    from allennlp_mlcoref.experiments.figures import draw

    for path in draw(options.runs, options.output or options.runs[0] / "figures"):
        print(path)
