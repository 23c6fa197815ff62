"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.corpora.formats import corpus_files, separate_split

CORPUS = "a file, folder or glob; add @SPLIT for a split, as in data/litbank@dev"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="ARCHIVE", help="default: the shipped model")


def add_reading(parser: ArgumentParser) -> None:
    parser.add_argument("--split", help="train, dev, test, a list of names, or FILE.csv:PART")
    parser.add_argument("--links", help="the MMAX link types to follow (default ident,pred,bound)")
    parser.add_argument(
        "--input-format",
        choices=("conll", "conllu", "jsonl", "mmax", "text"),
        help="for files whose names do not tell",
    )


def reading(options: Namespace) -> dict[str, Any]:
    """The arguments of `read_corpus`."""
    links = {"links": options.links.split(",")} if options.links else {}
    return {"split": options.split, "format": options.input_format, **links}


def refuse_overwriting(output: Path, *sources: str | None, format: str | None = None) -> None:
    for source in filter(None, sources if output.exists() else ()):
        if any(output.samefile(f) for f, _ in corpus_files(separate_split(source)[0], format)):
            raise InputError(f"{output} is also an input; choose another name")
