"""Fetch open corpora from their own repositories, and show their licences."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.corpora.download import download
lazy from allennlp_mlcoref.corpora.sources import SOURCES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help="default: all")
    parser.add_argument("--to", type=Path, default=Path("data"), help="default: data")
    parser.add_argument("--list", action="store_true", help="show them without fetching")


def run(options: Namespace) -> None:
    if unknown := set(options.corpora) - SOURCES.keys():
        raise InputError(f"unknown corpus {min(unknown)!r}; choose from {', '.join(SOURCES)}")
    for name in options.corpora or SOURCES:
        print(SOURCES[name].describe(name), flush=True)
        if options.list:
            continue
        if (folder := options.to / name).exists():
            print(f"{folder} is there already, and is left as it is.\n")
        else:
            download(SOURCES[name], folder)
            print(f"Saved in {folder}.\n")
