"""Make a synthetic parallel corpus with a Hugging Face translation model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_mlcoref.cli.options import CORPUS, add_reading, positive, reading, refuse_overwriting
from allennlp_mlcoref.errors import InputError
lazy from allennlp_mlcoref.corpora.formats import format_of, read_corpus, separate_split
lazy from allennlp_mlcoref.experiments.translation import translate_corpus
lazy from allennlp_mlcoref.experiments.translator import Translator


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", help=CORPUS)
    parser.add_argument("--to", required=True, metavar="LANGUAGE", help="such as nl")
    parser.add_argument("--from", dest="source", default="en", metavar="LANGUAGE")
    parser.add_argument("-o", "--output", type=Path, help="default: data/parallel/NAME.en-nl.jsonl")
    parser.add_argument("--model", help="default: the OPUS-MT model of the two languages")
    parser.add_argument("--prefix", help="put before each sentence; known for OPUS-MT and T5")
    parser.add_argument(
        "--codes", nargs=2, metavar=("FROM", "TO"), help="for NLLB or mBART: eng_Latn nld_Latn"
    )
    parser.add_argument("--beams", type=positive, default=1)
    parser.add_argument("--batch-size", type=positive, default=32, help="sentences")
    parser.add_argument("--max-documents", type=positive, help="translate only the first ones")
    add_reading(parser)


def run(options: Namespace) -> None:
    path, split = separate_split(options.corpus)
    parts = [part for part in (*path.parent.parts, path.stem, split or options.split) if part]
    name = "-".join(Path(part).name.replace("*", "") for part in parts[-4:] if part != "data")
    output = options.output or Path("data/parallel", f"{name}.{options.source}-{options.to}.jsonl")
    if format_of(output) != "jsonl":
        raise InputError(f"{output}: the name must end in .jsonl")
    refuse_overwriting(output, options.corpus, format=options.input_format)
    documents = read_corpus(options.corpus, **reading(options))[: options.max_documents]
    translator = Translator(
        options.source,
        options.to,
        model_name=options.model,
        prefix=options.prefix,
        codes=options.codes,
        beams=options.beams,
    )
    translate_corpus(documents, translator, output, options.batch_size)
    print(output)
