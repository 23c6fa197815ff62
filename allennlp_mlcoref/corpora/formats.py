"""Reading and writing a corpus by its path, in any format."""

import glob
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from os.path import commonpath
from pathlib import Path

from allennlp_mlcoref.corpora import conll, conllu, conllu_writer, jsonl, mmax, raw_text
from allennlp_mlcoref.corpora.document import Document, Losses
from allennlp_mlcoref.corpora.splits import canonical, split_names
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines, replacing

ENDINGS = {
    "conll": ("conll", ".coref_ne", ".key", ".response"),
    "conllu": (".conllu",),
    "jsonl": (".jsonl", ".jsonlines", ".ndjson"),
    "mmax": mmax.LEVELS,
}
WRITERS = {"conll": conll.write, "conllu": conllu_writer.write, "jsonl": jsonl.write}


def format_of(path: Path) -> str | None:
    return next((name for name, end in ENDINGS.items() if path.name.lower().endswith(end)), None)


def separate_split(source: str | PathLike[str]) -> tuple[Path, str | None]:
    """`PATH@SPLIT` in its two parts."""
    path, _, split = str(source).rpartition("@")
    if not path or Path(source).exists() or glob.glob(str(source)):
        return Path(source), None
    return Path(path), split


def corpus_files(path: Path, format: str | None = None) -> list[tuple[Path, str]]:
    """The files of a file, folder or glob, each with its format. `format` settles doubts."""
    if format not in (None, "text", *ENDINGS):
        raise InputError(f"unknown format {format!r}; choose from {', '.join(ENDINGS)}")
    matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))
    if not matches:
        raise InputError.at(path, None, "no such file or folder")
    found: dict[Path, str | None] = {}
    # Corpora come with notes and lists in .txt files, so text is read only when asked for.
    by_suffix = {".txt": "text"} if format == "text" else {}
    for match in matches:
        if match.is_dir():
            for name in sorted(glob.glob("**", root_dir=match, recursive=True)):
                if (match / name).is_file():
                    found[match / name] = format_of(Path(name)) or by_suffix.get(Path(name).suffix)
        elif match.name.endswith((".mmax", "_words.xml")):
            found[mmax.level_file(match)] = "mmax"
        else:
            found[match] = format_of(match) or {".json": "jsonl"}.get(match.suffix, format)
    files = {file: kind for file, kind in found.items() if kind and not _has_gold(file, found)}
    if not files:
        if any(re.search(r"_skel$|\.(onf|coref|parse)$", file.name) for file in found):
            raise InputError.at(path, None, conll.NO_WORDS)
        endings = ", ".join(ending for group in ENDINGS.values() for ending in group)
        raise InputError.at(path, None, f"found no corpus file; their names end in {endings}")
    kinds = {kind: file for file, kind in files.items()}
    if format not in kinds and len(kinds) > 1:
        examples = " and ".join(map(str, kinds.values()))
        raise InputError.at(path, None, f"it mixes formats ({examples}); name one folder or glob")
    return [(file, kind) for file, kind in files.items() if kind == format or len(kinds) == 1]


def _has_gold(file: Path, files: Collection[Path]) -> bool:
    """OntoNotes has each document twice, with gold and with automatic parses."""
    gold = file.with_name(file.name.replace("auto_conll", "gold_conll"))
    return gold != file and gold in files


def read_corpus(
    source: str | PathLike[str],
    *,
    format: str | None = None,
    split: str | Sequence[str] | None = None,
    links: Collection[str] = mmax.DEFAULT_LINKS,
    language: str | None = None,
) -> list[Document]:
    """The documents of `PATH` or `PATH@SPLIT`. `language` helps to tokenise raw text."""
    if unknown := set(links) - set(mmax.LINK_TYPES):
        raise InputError(f"unknown link types {sorted(unknown)}; choose from {mmax.LINK_TYPES}")
    path, own_split = separate_split(source)
    files = corpus_files(path, format)
    split = own_split or split
    wanted = None if split is None else set(split_names(split, path))
    losses = Losses()

    def read(file: Path, kind: str) -> Iterator[Document]:
        if kind == "mmax":
            # A split can leave out broken files, of which COREA has two.
            skipped = wanted is not None and not wanted & _names(file, mmax.name_of(file))
            return iter(()) if skipped else mmax.read(file, losses, links)
        if kind == "text":
            text = "\n".join(read_lines(file))
            own = language or raw_text.identify_language(text)
            return iter([raw_text.from_text(file.stem, text, own)])
        if kind == "jsonl":
            return jsonl.read(file, losses, language)
        return (conll if kind == "conll" else conllu).read(file, losses)

    found = [(file, document) for file, kind in files for document in read(file, kind)]
    if wanted is not None:
        names = [_names(file, document.name, document.key) for file, document in found]
        if missing := sorted(wanted.difference(*names)):
            cause = f"it lacks {len(missing)} documents of the split, such as {missing[0]!r}"
            raise InputError.at(path, None, cause)
        found = [pair for pair, own in zip(found, names) if own & wanted]
    else:
        losses["files without any document"] += len(files) - len({file for file, _ in found})
    if not any(document.sentences for _, document in found):
        raise InputError.at(path, None, "the corpus is empty")
    losses.log(source)
    return _uniquely_named(found)


def _names(file: Path, *names: str) -> set[str]:
    return {canonical(name) for name in (*names, file.name, file.stem)}


def _uniquely_named(found: list[tuple[Path, Document]]) -> list[Document]:
    """Where names repeat, as in the two languages of a parallel corpus, the path joins them."""
    documents = [document for _, document in found]
    root = Path(commonpath([file.absolute().parent for file, _ in found]))
    places = [file.absolute().relative_to(root) for file, _ in found]
    folders = [
        Path(*(part for part in place.parent.parts if part != "Markables")) for place in places
    ]
    for prefixes in (folders, places):
        if len({document.key for document in documents}) < len(documents):
            documents = [
                replace(document, name=f"{prefix.as_posix()}/{document.name}".removeprefix("./"))
                for prefix, (_, document) in zip(prefixes, found)
            ]
    counts = Counter(document.key for document in documents)
    for (file, original), document in zip(found, documents):
        if counts[document.key] > 1:
            raise InputError.at(file, None, f"it has several documents named {original.key!r}")
    return documents


def write_corpus(documents: Iterable[Document], path: Path, format: str | None = None) -> Losses:
    """Writes the whole file or nothing, and logs and returns what the format could not hold."""
    format = format or format_of(path)
    if format not in WRITERS:
        raise InputError.at(path, None, "the name must end in .conll, .conllu or .jsonl")
    losses, documents = Losses(), list(documents)
    if format != "jsonl":
        losses["translations left out"] += sum(bool(d.translation) for d in documents)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in WRITERS[format](documents, losses))
    losses.log(path)
    return losses
