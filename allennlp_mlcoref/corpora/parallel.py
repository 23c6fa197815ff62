"""Giving documents their translations."""

import re
from dataclasses import replace
from pathlib import Path

from allennlp_mlcoref.corpora import raw_text
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import corpus_files, read_corpus, separate_split
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines

COPY = "copy"
_ENGLISH, _GERMAN = re.compile(r"(^|/)EN/"), re.compile(r"(^|/)DE/")


def with_translations(
    documents: list[Document], source: str, target: str | None, language: str | None
) -> list[Document]:
    """`target` is COPY, line-aligned text or a corpus; None if the source holds both sides."""
    if target == COPY:
        return [
            replace(d, translation=replace(d, clusters=None, translation=None)) for d in documents
        ]
    if target is None:
        if all(document.translation for document in documents):
            return documents
        # ParCorFull keeps its two sides in folders EN and DE.
        path = separate_split(source)[0].absolute()
        english = [d for d in documents if _ENGLISH.search(d.name)]
        if path.name == "EN" and path.with_name("DE").is_dir():
            english, german = documents, read_corpus(path.with_name("DE"))
        elif english:
            german = [
                replace(d, name=_GERMAN.sub(r"\1EN/", d.name))
                for d in documents
                if _GERMAN.search(d.name)
            ]
        else:
            raise InputError.at(source, None, "it holds no translations; give a `target`")
        return _by_key([replace(d, language="en") for d in english], german, source, "de")
    files = corpus_files(Path(target), "text")
    if files[0][1] != "text":
        return _by_key(documents, read_corpus(target, language=language), target, language)
    lines = {file: [line for line in read_lines(file) if line.strip()] for file, _ in files}
    language = language or raw_text.identify_language(" ".join(next(iter(lines.values()))))
    if Path(target).is_file():
        translations = _shared_out(documents, lines[Path(target)], target, language)
    else:
        root = Path(target) if Path(target).is_dir() else None
        translations = [
            from_lines(
                (file.relative_to(root).with_suffix("").as_posix() if root else file.stem),
                own,
                language,
            )
            for file, own in lines.items()
        ]
    return _by_key(documents, translations, target, language)


def from_lines(name: str, lines: list[str], language: str) -> Document:
    """A sentence a line."""
    sentences = [[line[a:b] for a, b in raw_text.word_offsets(line, language)] for line in lines]
    return Document(name, sentences, language=language)


def _shared_out(
    documents: list[Document], lines: list[str], target: str, language: str
) -> list[Document]:
    translations, used = [], 0
    for document in documents:
        start, used = used, used + len(document.sentences)
        if used > len(lines) or (document is documents[-1] and used < len(lines)):
            needed = sum(len(document.sentences) for document in documents)
            cause = f"{len(lines)} lines for {needed} sentences; they part by {document.key!r}"
            raise InputError.at(target, None, cause)
        translations.append(from_lines(document.key, lines[start:used], language))
    return translations


def _by_key(
    documents: list[Document], translations: list[Document], target: str, language: str | None
) -> list[Document]:
    # The output of `mlcoref translate` holds both sides.
    by_key = {other.key: other.translation or other for other in translations}
    paired = []
    for document in documents:
        if (other := by_key.get(document.key)) is None:
            raise InputError.at(target, None, f"it has no translation of {document.key!r}")
        other = replace(other, clusters=None, language=language or other.language)
        paired.append(replace(document, translation=other))
    return paired


def check_alignment(document: Document, source: str) -> None:
    if document.translation and len(document.translation.sentences) != len(document.sentences):
        raise InputError.at(
            source,
            None,
            f"{document.key!r} has {len(document.sentences)} sentences and its translation "
            f"{len(document.translation.sentences)}. If the corpus is parallel only by document, "
            "declare it aligned by 'documents'",
        )
