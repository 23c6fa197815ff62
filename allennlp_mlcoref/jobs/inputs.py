"""Files, folders and stdin as a stream of inputs, in which a bad one is just an item."""

import glob
import logging
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from allennlp_mlcoref.corpora import jsonl
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import corpus_files, format_of, read_corpus, separate_split
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.corpora.raw_text import MAX_CHARACTERS
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import decoded

logger = logging.getLogger(__name__)

MAX_BYTES = 4 * MAX_CHARACTERS
_TEXT = (".txt", ".text", ".md")
# What corpora bring along, and is not theirs to be resolved.
_NOTES = re.compile(r"(^|/)(splits/|(README|LICEN[CS]E|SOURCE)[^/]*$)")
_OPENINGS = {
    "jsonl": rb'\{\s*"',
    "conll": rb"# ?begin document",
    "conllu": rb"# (newdoc|sent_id|global\.)",
}


class Input(NamedTuple):
    source: str
    """The file, with the line where there is one."""
    name: str
    content: Record | Document | InputError


class Source(NamedTuple):
    path: str
    """`-` for stdin. A corpus may have an @SPLIT."""
    format: str | None


def find_sources(names: list[str], format: str | None, has_split: bool) -> list[Source]:
    """A name that matches nothing stays, to become an error in its place."""
    sources = []
    for name in names:
        if name == "-" or has_split or separate_split(name)[1] and "@" in Path(name).name:
            sources.append(Source(name, format))
            continue
        matches = [] if Path(name).exists() else sorted(glob.glob(name, recursive=True))
        for path in map(Path, matches or [name]):
            own = format or format_of(path) or {".json": "jsonl", ".mmax": "mmax"}.get(path.suffix)
            sources += (
                _in_folder(path, format) if path.is_dir() else [Source(str(path), own or "text")]
            )
    return sources


def _in_folder(folder: Path, format: str | None) -> list[Source]:
    names = sorted(glob.glob("**", root_dir=folder, recursive=True))
    files = [folder / name for name in names if not (folder / name).is_dir()]
    sources = [
        Source(str(file), kind)
        for file in files
        if (kind := format_of(file) or ("text" if file.suffix.lower() in _TEXT else None))
        and format in (None, kind)
        and not (kind == "text" and _NOTES.search(file.relative_to(folder).as_posix()))
    ]
    if not sources:
        raise InputError.at(folder, None, f"it holds no text ({', '.join(_TEXT)}) or corpus file")
    if len(files) > len(sources) and all(source.format != "mmax" for source in sources):
        taken = {source.path for source in sources}
        example = next(file for file in files if str(file) not in taken)
        logger.warning("%d files are passed over, such as %s", len(files) - len(sources), example)
    return sources


def files_of(source: Source) -> list[Path]:
    path = Path(source.path)
    if source.path == "-" or path.is_file():
        return [Path("/dev/stdin") if source.path == "-" else path]
    try:
        return [file for file, _ in corpus_files(separate_split(path)[0], source.format)]
    except InputError:  # reading it will say why
        return []


def read_inputs(sources: list[Source], reading: dict[str, Any]) -> Iterator[Input]:
    """`reading` has further arguments of `read_corpus`."""
    for path, format in sources:
        try:
            if path == "-":
                yield from _from_stdin(format, reading)
            elif format in ("text", "jsonl") and Path(path).exists() and not reading.get("split"):
                with open(path, "rb") as file:
                    if format == "jsonl":
                        yield from json_lines(path, file)
                    else:
                        yield _text(path, file.read(MAX_BYTES + 1))
            else:
                options: dict[str, Any] = reading | {"format": format}
                documents = read_corpus(path, **options)
                yield from (Input(path, document.key, document) for document in documents)
        except InputError as error:
            yield Input(path, path, error)
        except OSError as error:
            yield Input(path, path, InputError.at(path, None, error.strerror))


def _from_stdin(format: str | None, reading: dict[str, Any]) -> Iterator[Input]:
    stream = sys.stdin.buffer
    first = stream.readline(MAX_BYTES + 1)
    opening = first.removeprefix(b"\xef\xbb\xbf").lstrip()
    format = format or next((f for f, p in _OPENINGS.items() if re.match(p, opening)), "text")
    if format == "jsonl":
        yield from json_lines("stdin", chain([first], stream))
    elif format == "text":
        yield _text("stdin", first + stream.read(MAX_BYTES + 1))
    else:
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder, "stdin")).write_bytes(first + stream.read())
            yield from read_inputs([Source(str(copy), format)], reading)


def _text(path: str, data: bytes) -> Input:
    if len(data) > MAX_BYTES:
        raise InputError.at(path, None, f"it is over the limit of {MAX_CHARACTERS:,} characters")
    if b"\0" in data:
        raise InputError.at(path, None, "this is binary or UTF-16; save the text as UTF-8")
    return Input(path, path, {"id": path, "document": decoded(data, path)})


def json_lines(path: str, lines: Iterable[bytes]) -> Iterator[Input]:
    """Lines without a name of their own are numbered, as in a corpus."""
    count = 0
    for number, line in enumerate(lines, 1):
        source, name = f"{path}, line {number}", f"{Path(path).stem}-{count}"
        try:
            if not (text := decoded(line, path, number).strip()):
                continue
            try:
                record = jsonl.parse(text)
            except InputError as error:
                raise InputError.at(path, number, error) from None
            yield Input(source, jsonl.name_of(record, name), record)
        except InputError as error:
            yield Input(source, name, error)
        count += 1
