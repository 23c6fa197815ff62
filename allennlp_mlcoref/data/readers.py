"""The registered readers. Each reads any format; its own settles doubts about a path."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance

from allennlp_mlcoref.corpora.cropping import into_parts
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.corpora.mmax import DEFAULT_LINKS
from allennlp_mlcoref.corpora.parallel import check_alignment, with_translations
from allennlp_mlcoref.corpora.raw_text import identify_language
from allennlp_mlcoref.data.fields import instance_of

logger = logging.getLogger(__name__)

# OntoGUM, whose scheme has no singletons, still has 0.1%; corpora that mark them have over 50%.
STRAY_SINGLETONS = 0.02
WORDS_TO_IDENTIFY = 100


def _with_languages(documents: list[Document], language: str | None) -> Iterator[Document]:
    """Identifies what is not given. A short document takes the language of its corpus."""

    @cache
    def overall() -> str:
        return identify_language(" ".join(w for d in documents[:50] for w in d.words[:50]))

    def own(document: Document) -> str:
        return identify_language(" ".join(document.words[:400]))

    for document in documents:
        found = document.language or language
        found = found or (own(document) if len(document.words) >= WORDS_TO_IDENTIFY else overall())
        if (other := document.translation) and not other.language:
            other = replace(other, language=found if other.words == document.words else own(other))
        yield replace(document, language=found, translation=other)


@DatasetReader.register("mlcoref")
class CorpusReader(DatasetReader):
    """Reads a file, folder or glob. The options are in docs/configuration.md."""

    format: str | None = None
    sentence_aligned = True

    def __init__(
        self,
        *,
        language: str | None = None,
        scheme: str | None = None,
        genre: str | None = None,
        split: str | list[str] | None = None,
        skip_genres: list[str] | None = None,
        speakers: bool = True,
        labels: bool = True,
        singletons: bool | None = None,
        links: str | list[str] | None = None,
        part_words: int | None = None,
        max_instances: int | None = None,
    ) -> None:
        if part_words is not None and part_words < 1:
            raise ConfigurationError("part_words must be at least 1.")
        # The loader shards, after mixing.
        super().__init__(manual_distributed_sharding=True, manual_multiprocess_sharding=True)
        self.language, self.scheme, self.genre = language, scheme, genre
        self.split, self.singletons, self.part_words = split, singletons, part_words
        self.labels = labels
        self.links = (
            DEFAULT_LINKS if links is None else [links] if isinstance(links, str) else links
        )
        self.skip_genres, self.speakers, self.limit = skip_genres or [], speakers, max_instances

    def read_files(self, path: str) -> list[Document]:
        return read_corpus(
            path, format=self.format, split=self.split, links=self.links, language=self.language
        )

    def documents(self, path: str) -> list[Document]:
        documents = self.read_files(path)
        if unknown := set(self.skip_genres) - {document.genre for document in documents}:
            raise ConfigurationError(f"skip_genres names {sorted(unknown)}, which {path} lacks.")
        documents = [d for d in documents if d.genre not in self.skip_genres]
        if not self.labels:
            documents = [replace(d, clusters=None, heads={}) for d in documents]
        singletons = self.singletons
        if singletons is None:
            sizes = [len(set(c)) for document in documents for c in document.clusters or ()]
            singletons = sizes.count(1) >= STRAY_SINGLETONS * len(sizes)
            logger.info("%s %s singletons", path, "marks" if singletons else "does not mark")
        result = []
        for document in _with_languages(documents[: self.limit], self.language):
            if self.sentence_aligned:
                check_alignment(document, path)
            document = replace(
                document.without_singletons() if self.singletons is False else document,
                singletons=singletons,
                scheme=self.scheme or document.scheme,
                genre=self.genre or document.genre,
                speakers=document.speakers if self.speakers else None,
            )
            result += into_parts(document, self.part_words) if self.part_words else [document]
        return result

    def _read(self, file_path: Any) -> Iterator[Instance]:
        return map(instance_of, self.documents(str(file_path)))

    def text_to_instance(self, document: Document) -> Instance:
        return instance_of(document)


@DatasetReader.register("mlcoref_conll")
class ConllReader(CorpusReader):
    format = "conll"


@DatasetReader.register("mlcoref_conllu")
class ConlluReader(CorpusReader):
    format = "conllu"


@DatasetReader.register("mlcoref_mmax")
class MmaxReader(CorpusReader):
    format = "mmax"


@DatasetReader.register("mlcoref_jsonl")
class JsonlReader(CorpusReader):
    format = "jsonl"


@DatasetReader.register("mlcoref_text")
class TextReader(CorpusReader):
    """Plain text, a document a file. It has no labels, so it feeds only the domain loss."""

    format = "text"


@DatasetReader.register("mlcoref_parallel")
class ParallelReader(CorpusReader):
    """A labelled corpus with an unlabelled translation. The options are in docs/parallel.md."""

    def __init__(
        self,
        *,
        target: str | None = None,
        target_language: str | None = None,
        aligned: str = "sentences",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if aligned not in ("sentences", "documents"):
            raise ConfigurationError(f"aligned is 'sentences' or 'documents', not {aligned!r}.")
        self.target, self.target_language = target, target_language
        self.sentence_aligned = aligned == "sentences"

    def read_files(self, path: str) -> list[Document]:
        return with_translations(super().read_files(path), path, self.target, self.target_language)
