"""Print the path of the shipped archive, for `allennlp predict` and `evaluate`."""

from argparse import ArgumentParser, Namespace

from allennlp_mlcoref.cli.options import add_model
from allennlp_mlcoref.shipped import model_path


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)


def run(options: Namespace) -> None:
    print(model_path(options.model))
