"""Reading text, and writing files that are whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp_mlcoref.errors import InputError


def decoded(data: bytes, path: str | Path, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + first_line
        raise InputError.at(path, line, "this is not UTF-8; save the file as UTF-8") from None


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, without line ends."""
    try:
        text = decoded(path.read_bytes(), path)
    except OSError as error:
        raise InputError.at(path, None, error.strerror) from None
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout."""
    special = path.exists() and not path.is_file() and not path.is_dir()
    return special or path.parent.as_posix() in ("/dev", "/dev/fd")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once the block has succeeded."""
    if path.is_dir():
        raise InputError.at(path, None, "this is a folder; give the name of a file")
    if is_stream(path):
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
