"""Fetching a corpus from its own git repository."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from allennlp_mlcoref.corpora.sources import Source
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines, write_text

SPLIT_LISTS = Path(__file__).with_name("split_lists")


def download(source: Source, folder: Path) -> None:
    """Makes `folder` whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".download-", dir=folder.parent) as scratch:
        clone, corpus = Path(scratch, "clone"), Path(scratch, "corpus")
        _check_out(source, clone)
        for pattern, destination in source.files.items():
            found = [
                path for path in clone.glob(pattern) if path.is_file() and not path.is_symlink()
            ]
            if not found:
                raise InputError(f"{source.url} has nothing at {pattern}")
            for path in found:
                if not (source.without and source.without in path.name):
                    place = corpus / destination.format(*path.relative_to(clone).parts) / path.name
                    place.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, place)
        _write_splits(source, corpus, SPLIT_LISTS / folder.name)
        write_text(corpus / "SOURCE.md", source.describe(folder.name))
        corpus.rename(folder)


def _check_out(source: Source, clone: Path) -> None:
    clone.mkdir()
    for arguments in (
        ["init", "--quiet"],
        ["config", "core.autocrlf", "false"],
        ["remote", "add", "origin", source.url],
        ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in source.files)],
        ["fetch", "--depth=1", "--filter=blob:none", "origin", source.commit],
        ["checkout", "--quiet", source.commit],
    ):
        environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        done = subprocess.run(
            ["git", *arguments], cwd=clone, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise InputError(f"cannot fetch {source.url}: {done.stderr.strip()}")


def _write_splits(source: Source, corpus: Path, lists: Path) -> None:
    """The packaged lists, and as the test part, the documents that they do not name."""
    if source.documents is None:
        return
    shutil.copytree(lists, corpus / "splits")
    listed = {name for path in lists.glob("*.txt") for name in read_lines(path)}
    rest = sorted(p.stem for p in corpus.glob(source.documents) if not {p.stem, p.name} & listed)
    write_text(corpus / "splits" / "test.txt", "".join(f"{name}\n" for name in rest))
