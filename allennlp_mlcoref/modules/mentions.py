"""The mentions of a batch, and what the pair scorer may know about them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import torch

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules.encoder import Encoded
from allennlp_mlcoref.text.dialogue import person_of, turns_of


@dataclass
class Mentions:
    """In text order, over the documents end to end."""

    spans: np.ndarray  # (mentions, 2)
    bounds: np.ndarray  # (documents + 1,): where each document's mentions start
    vectors: torch.Tensor  # (mentions, size)
    scores: torch.Tensor  # (mentions,): what each adds to the score of a pair
    traits: dict[str, np.ndarray]  # each (mentions,)


def _numbered(values: Iterable[Hashable]) -> np.ndarray:
    """Equal values get equal numbers; the empty string gets 0."""
    numbers: dict[Hashable, int] = {"": 0}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


def traits_of(
    spans: np.ndarray,
    documents: list[Document],
    encoded: Encoded,
    genres: list[int],
    dialogue: bool,
) -> dict[str, np.ndarray]:
    starts = spans[:, 0]
    words = [word.lower() for document in documents for word in document.words]
    speakers = [s for d in documents for s in d.speakers or [""] * len(d.words)]
    sentence_ends = np.cumsum([len(s) for document in documents for s in document.sentences])
    texts = [tuple(words[start : end + 1]) for start, end in spans.tolist()]
    document = encoded.document_words.searchsorted(starts, "right") - 1
    piece = encoded.word_pieces[starts]
    traits = {
        "index": np.arange(len(spans)),
        "document": document,
        "start": starts,
        "end": spans[:, 1],
        "sentence": sentence_ends.searchsorted(starts, "right"),
        "segment": encoded.segment_pieces.searchsorted(piece, "right"),
        "piece": piece - encoded.word_pieces[encoded.document_words[document]],
        "speaker": _numbered(speakers[start] for start in starts.tolist()),
        "genre": np.array(genres)[document],
        "text": _numbered(texts),
        "first_word": _numbered(text[0] for text in texts),
        "last_word": _numbered(text[-1] for text in texts),
    }
    if dialogue:
        turns = [turn for document in documents for turn in turns_of(document.sentences)]
        languages = [document.base_language for document in documents]
        persons = [person_of(text, languages[n]) for text, n in zip(texts, document)]
        traits |= {"turn": np.array(turns, np.int64)[starts], "person": np.array(persons, np.int64)}
    return traits
