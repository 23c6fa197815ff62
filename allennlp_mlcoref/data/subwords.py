"""Words to subword pieces, in segments that fit an encoder."""

from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer
lazy from transformers import AutoTokenizer

from allennlp_mlcoref.corpora.cropping import pack
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.text.detokenising import ESCAPES


@dataclass(frozen=True)
class Vocabulary:
    """All that is needed of a transformers tokenizer, as plain data that an archive can hold."""

    tokenizer: str
    before: list[int]
    after: list[int]
    unknown: int
    special: list[int]


@cache
def pretrained_vocabulary(name: str, revision: str | None = None) -> Vocabulary:
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
    framed, bare = tokenizer.encode("a"), tokenizer.encode("a", add_special_tokens=False)
    start = framed.index(bare[0])
    return Vocabulary(
        tokenizer.backend_tokenizer.to_str(),
        framed[:start],
        framed[start + len(bare) :],
        tokenizer.unk_token_id,
        tokenizer.all_special_ids,
    )


class Pieces(NamedTuple):
    ids: np.ndarray
    """(pieces,), without special ones."""
    word_starts: np.ndarray
    """(words + 1,)"""
    segment_starts: np.ndarray
    """(segments + 1,)"""


class Subwords:
    def __init__(
        self,
        vocabulary: Vocabulary,
        segment_length: int,
        *,
        cut_at_sentences: bool = True,
        prefix_space: bool = True,
        unescape_brackets: bool = True,
    ) -> None:
        self._tokenizer: Any = Tokenizer.from_str(vocabulary.tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._unknown = vocabulary.unknown
        masks = map(self._tokenizer.token_to_id, ("<mask>", "[MASK]"))
        self.mask = next((mask for mask in masks if mask is not None), vocabulary.unknown)
        self._special = set(vocabulary.special) - {vocabulary.unknown}
        self._room = segment_length - len(vocabulary.before) - len(vocabulary.after)
        self._cut_at_sentences = cut_at_sentences
        self._escapes = {w: s for w, s in ESCAPES.items() if unescape_brackets or w[0] == "/"}
        # Byte-level vocabularies (RoBERTa, RobBERT) know a word by the space before it.
        byte_level = "ByteLevel" in repr(self._tokenizer.pre_tokenizer)
        self._prefix = " " * (prefix_space and byte_level)

    def _encode(self, words: list[str]) -> list[list[int]]:
        texts = [self._prefix + word.encode(errors="replace").decode() for word in words]
        # As one sequence: a batch would start threads, whatever limit the caller has set.
        encoded = self._tokenizer.encode(texts, is_pretokenized=True, add_special_tokens=False)
        pieces: list[list[int]] = [[] for _ in words]
        for word, piece in zip(encoded.word_ids, encoded.ids):
            pieces[word].append(piece)
        return pieces

    def __call__(self, documents: list[Document], fill: float = 1.0) -> list[Pieces]:
        """Segments take at most the fraction `fill` of their room."""
        words = list({word for document in documents for word in document.words})
        table = dict(zip(words, self._encode([self._escapes.get(word, word) for word in words])))
        for word, ids in table.items():
            if not self._special.isdisjoint(ids):  # such as a literal "</s>"
                ids = self._encode([" ".join(word)])[0]
            table[word] = ids or [self._unknown]
        room = max(1, round(fill * self._room))
        return [self._pieces(document, table, room) for document in documents]

    def _pieces(self, document: Document, table: dict[str, list[int]], room: int) -> Pieces:
        words = [table[word] for word in document.words]
        ids = np.fromiter(chain.from_iterable(words), np.int64)
        word_starts = np.cumsum([0, *map(len, words)])
        if self._cut_at_sentences:
            cuts = pack(word_starts[document.sentence_starts].tolist(), room)
        else:
            cuts = [*range(0, len(ids), room), len(ids)]
        return Pieces(ids, word_starts, np.array(cuts))
