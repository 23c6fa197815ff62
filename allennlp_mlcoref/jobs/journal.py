"""The finished pieces of an output, kept so that a killed job can go on."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Piece(NamedTuple):
    digest: str
    """Of the input and of all that decides its result."""
    text: str
    entities: int
    error: str | None


class Journal:
    """A line a piece, only ever added to. A kill can cut off the last line alone."""

    def __init__(self, output: Path, resume: bool) -> None:
        self.path = output.with_name(f"{output.name}.progress")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("a+b" if resume else "w+b")
        self._file.seek(0)

    def next_earlier(self, digest: str) -> Piece | None:
        """The next piece of an earlier run, if it is for the same input. If not, the rest goes."""
        place = self._file.tell()
        line = self._file.readline()
        if line.startswith(f'["{digest}"'.encode()) and line.endswith(b"\n"):
            return Piece(*json.loads(line))
        self._file.seek(self._file.truncate(place))
        return None

    def add(self, piece: Piece) -> None:
        self._file.write(json.dumps(piece).encode() + b"\n")
        self._file.flush()

    def texts(self) -> Iterator[str]:
        self._file.truncate(self._file.tell())
        self._file.seek(0)
        return (Piece(*json.loads(line)).text for line in self._file)

    def close(self) -> None:
        self._file.close()
