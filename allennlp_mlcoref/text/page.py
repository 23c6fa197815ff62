"""Results as one HTML page that needs no other file."""

import re
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import NamedTuple

from allennlp_mlcoref.corpora.document import Clusters, Document
from allennlp_mlcoref.text.differences import differences
from allennlp_mlcoref.text.results import Result, with_text

COLOURS = 12
# The browser lays out only the blocks that are in view.
BLOCK_CHARACTERS = 4000
# Browsers flatten markup that nests hundreds deep.
DEEPEST = 50
FAULTS = {"missed": "missed", "extra": "extra", "wrong": "wrongly linked"}
TAIL = "</body></html>\n"


class _Mark(NamedTuple):
    start: int
    end: int
    attributes: str


def head() -> str:
    style, script = (
        (files(__package__) / name).read_text(encoding="utf-8") for name in ("page.css", "page.js")
    )
    allowed = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{allowed}'"
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Coreference</title><style>{style}</style><script>{script}</script></head><body>\n"
        "<header>Click a mention or an entity to light up its chain. <kbd>n</kbd> and <kbd>p</kbd> "
        "go along it, <kbd>j</kbd> and <kbd>k</kbd> to other entities; <kbd>Esc</kbd> clears."
        "</header>\n"
    )


def failure(source: str, error: str) -> str:
    return f'<section><h2>{escape(source)}</h2><p class="error">{escape(error)}</p></section>\n'


def section(title: str, document: Document, result: Result, gold: Clusters | None = None) -> str:
    offsets = with_text(document).offsets or []
    faults = {} if gold is None else differences(gold, result.clusters)
    found = {
        span: (number, mention.score)
        for number, (cluster, entity) in enumerate(zip(result.clusters, result.entities))
        for span, mention in zip(cluster, entity.mentions)
    }
    marks = []
    for span in found.keys() | faults.keys():
        fault, belongs = faults.get(span, ("", None))
        entity, score = found.get(span, (belongs, None))
        notes = [] if entity is None else [result.entities[entity].name]
        notes += [] if score is None else [f"score {score:.2f}"]
        notes += [FAULTS[fault]] if fault else []
        if fault == "wrong" and belongs is not None:
            notes.append(f"belongs to {result.entities[belongs].name}")
        attributes = f'{_of_entity(entity, fault)} title="{escape(", ".join(notes))}"'
        marks.append(_Mark(offsets[span[0]][0], offsets[span[1]][1], attributes))
    entities = sorted(enumerate(result.entities), key=lambda pair: -len(pair[1].mentions))
    buttons = "".join(
        f"<button {_of_entity(n)}><bdi>{escape(e.name)}</bdi> <b>{len(e.mentions)}</b></button>"
        for n, e in entities
    )
    counts = Counter(fault for fault, _ in faults.values())
    legend = " ".join(f'<i class="{f}">{counts[f]} {label}</i>' for f, label in FAULTS.items())
    return (
        f"<section><h2>{escape(title)}</h2>"
        + ("" if gold is None else f'<p class="legend">Against the gold clusters: {legend}</p>')
        + f'<article lang="{escape(result.language or "")}">'
        + "".join(_marked(result.text, marks))
        + f'</article><nav aria-label="Entities">{buttons}</nav></section>\n'
    )


def _of_entity(entity: int | None, fault: str = "") -> str:
    if entity is None:
        return f'class="{fault}"'
    return f'class="{f"c{entity % COLOURS} {fault}".strip()}" data-e="{entity}"'


def _block_ends(text: str) -> Iterator[int]:
    """At a line end where there is one, else after a sentence, else after a word."""
    place = BLOCK_CHARACTERS
    while place + BLOCK_CHARACTERS < len(text):
        ahead = text[place : place + BLOCK_CHARACTERS]
        match = re.search(r"\n\s*", ahead) or re.search(r"[.!?] ", ahead) or re.search(" ", ahead)
        yield (place := place + (match.end() if match else 0))
        place += BLOCK_CHARACTERS


def _marked(text: str, marks: list[_Mark]) -> Iterator[str]:
    """A mark that crosses another, or a block's end, is closed there and opened again."""
    starting = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: -mark.end):
        starting[mark.start].append(mark)
    blocks, stack, done = set(_block_ends(text)), list[_Mark](), 0
    yield '<div dir="auto">'
    for place in sorted({*starting, *(mark.end for mark in marks), *blocks, len(text)}):
        # A parser would drop these two, or turn them into others.
        yield escape(text[done:place]).replace("\r", "&#13;").replace("\0", "\ufffd")
        ending = (depth for depth, mark in enumerate(stack) if mark.end == place)
        kept = 0 if place in blocks else next(ending, len(stack))
        yield "</span>" * (len(stack) - kept) + '</div><div dir="auto">' * (place in blocks)
        opened = [*(mark for mark in stack[kept:] if mark.end > place), *starting.get(place, ())]
        stack[kept:] = opened[: DEEPEST - kept]
        yield from (f"<span {mark.attributes}>" for mark in stack[kept:])
        done = place
    yield "</div>"
