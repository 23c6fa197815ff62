"""Find who is who in text files, JSON lines or corpora."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

lazy from tqdm import tqdm

from allennlp_mlcoref.cli.options import add_model, add_reading, reading
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import is_stream, replacing
lazy from allennlp_mlcoref import __version__, load
lazy from allennlp_mlcoref.jobs.inputs import Source, files_of, find_sources, read_inputs
lazy from allennlp_mlcoref.jobs.job import Job
lazy from allennlp_mlcoref.jobs.journal import Journal, Piece
lazy from allennlp_mlcoref.jobs.outputs import OUTPUTS
lazy from allennlp_mlcoref.shipped import model_path

FORMATS = ("text", "jsonl", "csv", "conll", "conllu", "html")
_ALIASES = {"json": "jsonl", "jsonlines": "jsonl", "ndjson": "jsonl", "htm": "html"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files or folders; default stdin"
    )
    parser.add_argument("-o", "--output", "--output-file", type=Path, help="default stdout")
    parser.add_argument(
        "--format", choices=FORMATS, help="default: by the output's name, else the rewritten text"
    )
    parser.add_argument("--resume", action="store_true", help="go on with a job that was stopped")
    add_model(parser)
    parser.add_argument("--language", help="such as en or nl; default: identified")
    parser.add_argument("--scheme", help="whose idea of a mention to follow, such as litbank")
    parser.add_argument("--singletons", action="store_true", help="keep entities of one mention")
    parser.add_argument("--min-score", type=float, help="how sure a replaced pronoun must be")
    parser.add_argument("--precision", choices=("auto", "fp32", "bf16", "int8"))
    parser.add_argument("--cuda-device", type=int, default=-1, help="default: the CPU")
    add_reading(parser)


def run(options: Namespace) -> None:
    path = options.output
    if not options.inputs and sys.stdin.isatty():
        raise InputError("name a file or folder, or send text to stdin")
    sources = find_sources(options.inputs or ["-"], options.input_format, bool(options.split))
    model = model_path(options.model)
    to_file = path is not None and not is_stream(path)
    if options.resume and not to_file:
        raise InputError("--resume needs --output FILE")
    if to_file:
        _check_output(path, sources, model)
    suffix = path.suffix[1:].lower() if path else ""
    format = options.format or (suffix if suffix in FORMATS else _ALIASES.get(suffix, "text"))
    names = ("language", "scheme", "singletons", "min_score")
    fields = {name: value for name in names if (value := getattr(options, name)) is not None}

    predictor = load(model, cuda_device=options.cuda_device, precision=options.precision)
    # A wrong option would otherwise fail every input, one by one.
    predictor.requests.from_record({"document": ""} | fields)
    changed = os.path.exists(model) and os.path.getmtime(model)
    identity = repr((__version__, format, model, changed, options.precision))
    output = OUTPUTS[format]()
    job, inputs = Job(predictor, output, fields, identity), read_inputs(sources, reading(options))
    errors: list[str] = []
    if to_file:
        with closing(Journal(path, options.resume)) as journal:
            count = sum(1 for _ in _reported(job.pieces(inputs, journal), errors))
            # A job in which nothing worked does not take the place of an earlier result.
            if len(errors) < count or not path.exists():
                with replacing(path) as scratch, scratch.open("wb") as file:
                    _write(chain([output.head()], journal.texts(), [output.tail()]), file)
        journal.path.unlink()
    else:
        texts = chain([output.head()], _reported(job.pieces(inputs), errors), [output.tail()])
        with open(path, "wb") if path else nullcontext(sys.stdout.buffer) as file:
            _write(texts, file)
    output.losses.log(path or "stdout")
    if errors:
        raise InputError(f"{len(errors)} of the inputs failed; any others are done")


def _check_output(path: Path, sources: list[Source], model: str) -> None:
    if path.is_dir():
        raise InputError.at(path, None, "this is a folder; give the name of a file")
    inputs = chain([Path(model)], *map(files_of, sources if path.exists() else ()))
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{path} is also an input; choose another name or folder")


def _reported(pieces: Iterable[Piece], errors: list[str]) -> Iterator[str]:
    # In a log file, a line now and then is enough.
    pace = {"delay": 1} if sys.stderr.isatty() else {"delay": 10, "mininterval": 10}
    for piece in tqdm(pieces, unit=" texts", **pace):
        if piece.error:
            errors.append(piece.error)
            tqdm.write(f"error: {piece.error}", file=sys.stderr)
        yield piece.text


def _write(texts: Iterable[str], file: Any) -> None:
    for text in texts:
        file.write(text.encode("utf-8", "backslashreplace"))
        file.flush()
