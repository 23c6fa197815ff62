"""`nlp.add_pipe("mlcoref")`.

spaCy imports this file for every pipeline of every program, so it imports little and loads nothing.
"""

import re
import shutil
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from allennlp_mlcoref import load
lazy from allennlp_mlcoref.corpora.raw_text import from_offsets

PREFIX = "coref_clusters_"


class Mentions(SpanGroup):
    """Follows its characters: spaCy leaves a group's token numbers stale after a merge or split."""

    def __init__(self, doc: Doc, *, spans: list[Span], **options: Any) -> None:
        super().__init__(doc, spans=spans, **options)
        self._characters = [(span.start_char, span.end_char) for span in spans]

    def __getitem__(self, index: int) -> Span:
        try:
            stored = super().__getitem__(index)
            start, end, label = stored.start_char, stored.end_char, stored.label
        except IndexError:  # its stale end lies beyond the shortened Doc
            (start, end), label = self._characters[index], 0
        self[index] = span = self.doc.char_span(start, end, label, alignment_mode="expand")
        return span

    def __iter__(self) -> Iterator[Span]:
        return (self[index] for index in range(len(self)))

    def to_bytes(self) -> bytes:
        list(self)  # reading brings the stored spans up to date
        return super().to_bytes()


@Language.factory(
    "mlcoref",
    assigns=["doc.spans", "doc._.resolved"],
    default_config={
        "model": None,
        "language": None,
        "scheme": None,
        "singletons": False,
        "min_score": None,
        "cuda_device": -1,
    },
)
class Component:
    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        language: str | None,
        scheme: str | None,
        singletons: bool,
        min_score: float | None,
        cuda_device: int,
    ) -> None:
        self.name, self.model, self.cuda_device = name, model, cuda_device
        self.language = language or (None if nlp.lang in ("xx", "mul") else nlp.lang)
        self.options = {"scheme": scheme, "singletons": singletons, "min_score": min_score}
        if not Doc.has_extension("resolved"):
            Doc.set_extension("resolved", default=None)

    @cached_property
    def predictor(self) -> Any:
        """Loaded on first use, as `from_disk` may name another model."""
        return load(self.model, cuda_device=self.cuda_device)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "predictor"}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        waiting: deque[tuple[Doc, list[Any]]] = deque()

        def request(doc: Doc) -> Any:
            tokens = [token for token in doc if not token.is_space]
            waiting.append((doc, tokens))
            offsets = [(token.idx, token.idx + len(token)) for token in tokens]
            document = from_offsets("doc", doc.text, offsets, self.language, _starts(doc, tokens))
            return self.predictor.requests.from_document(document, self.options)

        for _, result in self.predictor.stream(map(request, docs), batch_size):
            doc, tokens = waiting.popleft()
            for key in [key for key in doc.spans if re.fullmatch(rf"{PREFIX}\d+", key)]:
                del doc.spans[key]
            for number, (cluster, entity) in enumerate(zip(result.clusters, result.entities), 1):
                spans = [doc[tokens[first].i : tokens[last].i + 1] for first, last in cluster]
                attrs = {"name": entity.name, "scores": [m.score for m in entity.mentions]}
                key = f"{PREFIX}{number}"
                doc.spans[key] = Mentions(doc, name=key, attrs=attrs, spans=spans)
            doc._.resolved = result.resolved
            yield doc

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        """A model of the user's own goes along. A shipped one comes with the package."""
        path = Path(path)
        path.mkdir(parents=True, exist_ok=True)
        if self.model is None or not (source := Path(self.model)).exists():
            return
        if source.resolve() != (copy := path / "model").resolve():
            if source.is_dir():
                shutil.copytree(source, copy, dirs_exist_ok=True)
            else:
                shutil.copyfile(source, copy)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Component:
        if self.model is not None and (copy := Path(path, "model")).exists():
            self.model = str(copy.resolve())
            vars(self).pop("predictor", None)
        return self


def _starts(doc: Doc, tokens: list[Any]) -> list[int] | None:
    """The pipeline's own sentences, if it has any, as places in `tokens`."""
    if not doc.has_annotation("SENT_START"):
        return None
    return [bisect_left(tokens, s.start, key=lambda token: token.i) for s in doc.sents]
