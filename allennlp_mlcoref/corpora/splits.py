"""Which documents of a corpus belong to a split."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines

PARTS = ("train", "dev", "test")
_HEADINGS = {"split", "part", "set", "subset", "partition"}


def canonical(name: str) -> str:
    """SoNaR spells its Wikipedia documents both with and without a hyphen."""
    return re.sub(r"^wiki(?=\d)", "wiki-", name.strip())


def split_names(split: str | Sequence[str], corpus: Path) -> list[str]:
    """The names in a list, `FILE`, `FILE.csv:PART`, or the corpus's own `splits/PART.txt`."""
    if not isinstance(split, str):
        return [canonical(name) for name in split]
    file, _, part = split.rpartition(":")
    if part not in PARTS or not file:
        file, part = split, ""
    path = Path(file)
    if not path.is_file():
        # Nearest first, so that a corpus's own lists win.
        for folder in (corpus.absolute(), *corpus.absolute().parents):
            if (path := folder / "splits" / f"{split}.txt").is_file():
                break
            if split in PARTS and (path := folder / "splits.csv").is_file():
                part = split
                break
        else:
            raise InputError(f"the split {split!r} is no file, and {corpus} has no such list")
    lines = read_lines(path)
    if part or path.suffix.lower() == ".csv":
        names = _csv_names(path, lines, part)
    else:
        names = [line for line in lines if line.strip()]
    if not names:
        raise InputError.at(path, None, f"it lists no {part} documents".replace("  ", " "))
    return [canonical(name) for name in names]


def _csv_names(path: Path, lines: list[str], part: str) -> list[str]:
    if not part:
        raise InputError.at(path, None, f"say which part to read, as in {path}:train")
    delimiter = max(",;\t", key="".join(lines).count)
    rows = [
        (number, [cell.strip() for cell in row if cell.strip()])
        for number, row in enumerate(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
        )
        if "".join(row).strip()
    ]
    names = []
    for index, (number, row) in enumerate(rows):
        parts = [cell.lower() for cell in row if cell.lower() in PARTS]
        others = [cell for cell in row if cell.lower() not in PARTS]
        if len(parts) == 1 and others:
            names += others[:1] * (parts == [part])
        elif index or not _HEADINGS & {cell.lower() for cell in row}:
            raise InputError.at(path, number, "expected name,train or name,dev or name,test")
    return names
