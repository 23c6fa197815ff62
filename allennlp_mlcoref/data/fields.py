"""A Document as an AllenNLP field. The model makes the tensors, as it owns the tokenizer."""

from typing import Any

from allennlp.data import Instance, Vocabulary
from allennlp.data.fields import MetadataField

from allennlp_mlcoref.corpora.document import Document

LANGUAGES = "language_labels"
GENRES = "genre_labels"
SCHEMES = "scheme_labels"
LANGUAGE_SCHEMES = "language_scheme_labels"
"""Labels such as "en litbank", most frequent first: they give each language's default scheme."""


class DocumentField(MetadataField):
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        document: Document = self.metadata
        labels = [(LANGUAGES, document.language), (GENRES, document.genre)]
        if document.translation:
            labels.append((LANGUAGES, document.translation.language))
        if document.scheme and document.clusters is not None:
            labels.append((SCHEMES, document.scheme))
            labels.append((LANGUAGE_SCHEMES, f"{document.language} {document.scheme}"))
        for namespace, label in labels:
            if label:
                counter[namespace][label] += len(document.words)

    def __len__(self) -> int:
        return len(self.metadata.words)

    def __str__(self) -> str:
        return f"Document {self.metadata.key} of {len(self)} words"

    def human_readable_repr(self) -> Any:
        return self.metadata.sentences


def label_ids(vocab: Vocabulary, namespace: str) -> dict[str, int]:
    """Labels, most frequent first, numbered from 1: 0 stands for unknown."""
    if namespace not in vocab.get_namespaces():  # asking would create it, and break saving
        return {}
    labels = vocab.get_index_to_token_vocabulary(namespace)
    return {labels[index]: index + 1 for index in sorted(labels)}


def instance_of(document: Document) -> Instance:
    return Instance({"documents": DocumentField(document)})


def document_of(instance: Instance) -> Document:
    return instance["documents"].metadata
