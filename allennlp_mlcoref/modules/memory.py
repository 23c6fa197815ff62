"""What stays within reach of a long document's earlier mentions."""

from collections import OrderedDict

import numpy as np

from allennlp_mlcoref.modules.decoding import extend_entities


class Memory:
    """For one document: the most recent entities, and the latest use of each wording.

    Mentions are numbered from the document's first. A block's recall is bounded, so cost is linear.
    """

    def __init__(self, texts: np.ndarray, last_words: np.ndarray, size: int) -> None:
        self._wordings = list(zip(texts.tolist(), last_words.tolist()))
        self._size = size
        self._entities: list[int] = []
        self._stored = 0
        self._latest: OrderedDict[int, int] = OrderedDict()
        self._by_text: dict[int, int] = {}
        self._by_last_word: dict[int, int] = {}

    def link(self, antecedents: list[int]) -> None:
        """Takes the best antecedents of the next mentions."""
        extend_entities(self._entities, antecedents)

    def recall(self, before: int, block: range) -> tuple[np.ndarray, np.ndarray]:
        """Candidates earlier than `before`, and each block mention's namesake among them or -1."""
        for mention in range(self._stored, before):
            text, last_word = self._wordings[mention]
            self._by_text[text] = self._by_last_word[last_word] = mention
            # An entity is known by its first mention. Singletons are found by wording alone.
            if (entity := self._entities[mention]) != mention:
                self._latest[entity] = mention
                self._latest.move_to_end(entity)
                if len(self._latest) > self._size:
                    self._latest.popitem(last=False)
        self._stored = before
        namesakes = [
            self._by_text.get(text, self._by_last_word.get(last_word, -1))
            for text, last_word in self._wordings[block.start : block.stop]
        ]
        recalled = {*self._latest, *self._latest.values(), *namesakes} - {-1}
        return np.array(sorted(recalled), np.int64), np.array(namesakes)
