"""Write a copy of a model that loads with no network and no cache."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_mlcoref.cli.options import add_model
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.shipped import model_path
lazy from allennlp_mlcoref.models.export import export


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="new or empty; use it as a model afterwards")
    add_model(parser)


def run(options: Namespace) -> None:
    folder, model = options.folder.resolve(), model_path(options.model)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError.at(options.folder, None, "this exists, and is not an empty folder")
    export(model, folder)
