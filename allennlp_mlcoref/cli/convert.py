"""Convert a corpus to CoNLL-2012, CoNLL-U or JSON lines."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from allennlp_mlcoref.cli.options import CORPUS, add_reading, reading, refuse_overwriting
from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.corpora.formats import read_corpus, write_corpus
lazy from allennlp_mlcoref.scoring.matching import pair_documents


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", help=CORPUS)
    parser.add_argument("output", type=Path, help="a name ending in .conll, .conllu or .jsonl")
    parser.add_argument("--no-singletons", action="store_true", help="leave them out")
    parser.add_argument(
        "--onto", metavar="CONLLU", help="write the input's clusters onto this corpus's columns"
    )
    add_reading(parser)


def run(options: Namespace) -> None:
    refuse_overwriting(options.output, options.input, options.onto, format=options.input_format)
    documents = read_corpus(options.input, **reading(options))
    if options.onto:
        if options.output.suffix != ".conllu":
            raise InputError("--onto writes CoNLL-U, so the output's name must end in .conllu")
        pairs = pair_documents(read_corpus(options.onto, format="conllu"), documents)
        documents = [replace(base, clusters=new.clusters, heads=new.heads) for base, new in pairs]
    if options.no_singletons:
        documents = [document.without_singletons() for document in documents]
    write_corpus(documents, options.output)
