"""Convert an archive of allennlp-models' `coref` into a faster one with the same scores."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.models.stock import convert_archive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", help="a stock model.tar.gz or run folder")
    parser.add_argument("output", type=Path, help="the new archive")


def run(options: Namespace) -> None:
    if options.output.resolve() == Path(options.archive).resolve():
        raise InputError(f"{options.output} is also the input; choose another name")
    convert_archive(options.archive, options.output)
