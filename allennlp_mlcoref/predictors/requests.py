"""A request's fields, checked, as the Document that the model takes."""

import logging
import re
from dataclasses import replace
from typing import Any, NamedTuple

from allennlp_mlcoref.corpora import jsonl, raw_text
from allennlp_mlcoref.corpora.document import Document, Span
from allennlp_mlcoref.corpora.jsonl import Record
from allennlp_mlcoref.data.fields import LANGUAGES, label_ids
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.text.results import with_text
from allennlp_mlcoref.text.rewriting import MIN_SCORE

logger = logging.getLogger(__name__)

OPTIONS = ("id", "language", "scheme", "singletons", "speakers", "mentions", "min_score")


class Request(NamedTuple):
    document: Document
    echo: Record
    """The fields that the result repeats."""
    min_score: float


class RequestReader:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._languages = list(label_ids(model.vocab, LANGUAGES))
        self._first_in: dict[str, object] = {}

    def from_record(self, record: Record) -> Request:
        if not isinstance(record, dict):
            raise InputError('a request is an object, such as {"document": "Some text."}')
        given = record.get("mentions")
        if given is not None and not isinstance(given, list | tuple):
            raise InputError("`mentions` must be a list of spans")
        text = _raw_text(record)
        ranges = [] if text is None else [_characters(span, text) for span in given or ()]
        cuts = [cut for pair in ranges for cut in pair]
        document = jsonl.text_of(record, "request", likely=self._languages, boundaries=cuts)
        if given is not None:
            document = with_text(document)
            spans = {_words(span, document, text is not None) for span in given}
            document = replace(document, mentions=sorted(spans))
        echo: Record = {name: record[name] for name in ("id", "doc_key", "part") if name in record}
        return self._with_options(document, record, echo)

    def from_document(self, document: Document, options: Record) -> Request:
        """For a document of a corpus, whose gold clusters the model must not see."""
        echo = {"doc_key": document.key} | ({"part": document.part} if document.part else {})
        language = document.language or jsonl.field(options, "language", str)
        return self._with_options(
            replace(document, language=language, clusters=None), options, echo
        )

    def _with_options(self, document: Document, options: Record, echo: Record) -> Request:
        scheme, known = jsonl.field(options, "scheme", str), list(self._model.scheme_ids)
        if scheme is not None and scheme not in known:
            raise InputError(f"`scheme` must be one of {known}, not {scheme!r}")
        singletons = bool(jsonl.field(options, "singletons", bool))
        if singletons and document.mentions is None and not self._model.predicts_singletons:
            raise InputError("`singletons` needs a model with a mention loss and `singletons` on")
        min_score = MIN_SCORE if options.get("min_score") is None else options["min_score"]
        if (
            isinstance(min_score, bool)
            or not isinstance(min_score, int | float)
            or not min_score >= 0
        ):
            raise InputError("`min_score` must be a number, 0 or more")
        language = document.language or raw_text.identify_language(
            " ".join(document.words[:400]), self._languages
        )
        if language not in self._languages and not re.fullmatch(
            r"(?i)[a-z]{2,3}([-_]\w+)*", language
        ):
            raise InputError(f"`language` must be a code such as 'en' or 'nl', not {language!r}")
        document = replace(document, language=language, scheme=scheme or document.scheme)
        self._warn_once(document)
        document = replace(document, singletons=singletons, scheme=self._model.scheme_of(document))
        return Request(document.within_limit(), echo, min_score)

    def _warn_once(self, document: Document) -> None:
        language = document.base_language
        if not self._languages or {language, document.language} & set(self._languages):
            return
        # One step, so that two threads do not both warn.
        if self._first_in.setdefault(language, mark := object()) is mark:
            logger.warning(
                "The model was trained on %s, not on %r; expect more mistakes there.",
                " and ".join(self._languages),
                language,
            )


def _raw_text(record: Record) -> str | None:
    """The text of a request that gives no words."""
    text = record.get("document", record.get("text"))
    return text if isinstance(text, str) and record.get("sentences") is None else None


def _characters(span: Any, text: str) -> tuple[int, int]:
    if isinstance(span, dict):
        return jsonl.character_range(span, text, "mentions")
    if isinstance(span, list | tuple) and [type(end) for end in span] == [int, int]:
        # Word numbers, mistaken for characters, would fall inside words.
        inside = (re.fullmatch("[A-Za-z]{2}", text[max(0, end - 1) : end + 1]) for end in span)
        if 0 <= span[0] < span[1] <= len(text) and not any(inside):
            return span[0], span[1]
    raise InputError(
        f"{span} in `mentions` is not the start and end of some words. With raw text, a pair "
        "counts characters, end excluded; to count words, give `sentences`"
    )


def _words(span: Any, document: Document, raw: bool) -> Span:
    assert document.text is not None and document.offsets is not None
    if raw or isinstance(span, dict):
        try:
            return raw_text.word_span(document.offsets, *_characters(span, document.text))
        except InputError as error:
            raise InputError(f"`mentions`: {error}") from None
    return jsonl.word_range(span, document, "mentions")
