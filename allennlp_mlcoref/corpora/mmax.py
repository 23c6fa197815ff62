"""MMAX2, with chains as links (SoNaR, COREA) or as sets (ParCorFull)."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

lazy from lxml import etree
lazy from scipy.cluster.hierarchy import DisjointSet

from allennlp_mlcoref.corpora.document import Clusters, Document, Losses, Span
from allennlp_mlcoref.corpora.splits import canonical
from allennlp_mlcoref.errors import InputError

LINK_TYPES = ("ident", "pred", "bound", "bridge")
DEFAULT_LINKS = ("ident", "pred", "bound")
LEVELS = ("_np_level.xml", "_coref_level.xml")

Element = Any


def level_file(path: Path) -> Path:
    """The coreference level of the document that a .mmax, words or level file belongs to."""
    if path.name.endswith(LEVELS):
        return path
    root = path.parent if path.suffix == ".mmax" else path.parent.parent
    for level in LEVELS:
        if (found := root / "Markables" / (path.stem.removesuffix("_words") + level)).exists():
            return found
    raise InputError.at(path, None, "found no np or coref level for it in Markables/")


def name_of(level: Path) -> str:
    return re.sub("_(np|coref)_level.xml$", "", level.name)


def read(path: Path, losses: Losses, links: Collection[str] = DEFAULT_LINKS) -> Iterator[Document]:
    path = path.absolute()
    name = name_of(path)
    words_file = path.parent.parent / "Basedata" / f"{name}_words.xml"
    elements = _elements(words_file, "word")
    words = [_unescaped(element.text or "") for element in elements]
    positions = _positions(elements, words_file)

    starts = {0, len(words)}
    if (sentence_file := path.with_name(f"{name}_sentence_level.xml")).exists():
        # Sentence spans repeat and overlap, so only their ends can be trusted.
        for markable in _elements(sentence_file, "markable"):
            last = re.split(r",|\.\.", markable.get("span", ""))[-1].strip()
            starts.add(positions.get(last, -1) + 1)
    else:
        starts.update(n for n, e in enumerate(elements) if "0" in (e.get("alppos"), e.get("pos")))
        losses["documents without sentence boundaries"] += len(starts) == 2 and not any(
            e.get("alppos") or e.get("pos") for e in elements
        )

    markables = _elements(path, "markable")
    if any("coref_class" in markable.attrib for markable in markables):
        chains = _sets(markables, losses)
    else:
        chains = _linked(markables, links, path, losses)
    spans = [[_span(m, positions, words, path, losses) for m in chain] for chain in chains]
    yield Document(
        canonical(name),
        [words[start:end] for start, end in pairwise(sorted(starts))],
        _without_repeats([[span for span in chain if span] for chain in spans], losses),
    )


def _elements(path: Path, tag: str) -> list[Element]:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except OSError as error:
        raise InputError.at(path, None, error.strerror) from None
    except etree.XMLSyntaxError as error:
        raise InputError.at(path, error.lineno, f"not well-formed XML: {error.msg}") from None
    # libxml2 fills in entities inside attributes whatever the parser's options say.
    dtd = root.getroottree().docinfo.internalDTD
    for entity in (*root.iter(etree.Entity), *(dtd.entities() if dtd is not None else ())):
        cause = f"the XML entity &{entity.name}; is not expanded; write its text instead"
        raise InputError.at(path, getattr(entity, "sourceline", 1), cause)
    return list(root.iter(f"{{*}}{tag}"))


def _positions(elements: list[Element], path: Path) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, element in enumerate(elements):
        label = element.get("id")
        if label is None or positions.setdefault(label, position) != position:
            raise InputError.at(path, element.sourceline, f"missing or repeated id {label!r}")
    return positions


def _unescaped(word: str) -> str:
    return re.sub(r"\\([\[\]])", r"\1", word.strip().replace("&amp;", "&"))


def _sets(markables: list[Element], losses: Losses) -> list[list[Element]]:
    chains: dict[str, list[Element]] = {}
    for markable in markables:
        chains.setdefault(markable.get("coref_class") or "empty", []).append(markable)
    losses["markables left out, as they are in no set"] += len(chains.pop("empty", []))
    return list(chains.values())


def _linked(
    markables: list[Element], links: Collection[str], path: Path, losses: Losses
) -> list[list[Element]]:
    positions = _positions(markables, path)
    chains = DisjointSet(range(len(markables)))
    for position, markable in enumerate(markables):
        targets = [ref.split(":")[-1].strip() for ref in markable.get("ref", "").split(";")]
        targets = [target for target in targets if target not in ("", "empty")]
        kind = markable.get("type") or "ident"
        if targets and kind not in LINK_TYPES:
            losses[f"links left out, as their type {kind!r} is unknown"] += len(targets)
        if kind not in links:
            continue
        found = [positions[target] for target in targets if target in positions]
        losses["links left out, as their antecedent is missing"] += len(targets) - len(found)
        # Following all would merge the antecedents of a plural into one entity.
        losses["markables with several antecedents, linked to the last"] += len(found) > 1
        if found:
            chains.merge(position, found[-1])
    return [[markables[position] for position in chain] for chain in chains.subsets()]


def _span(
    markable: Element, positions: dict[str, int], words: list[str], path: Path, losses: Losses
) -> Span | None:
    if not markable.get("span"):
        raise InputError.at(path, markable.sourceline, "this markable has no span")
    ranges = [[id.strip() for id in part.split("..")] for part in markable.get("span").split(",")]
    if any(id not in positions for ids in ranges for id in ids):
        losses["markables left out, as they name a missing word"] += 1
        return None
    ends = [(positions[ids[0]], positions[ids[-1]]) for ids in ranges]
    losses["reversed spans turned round"] += any(start > end for start, end in ends)
    pieces: list[Span] = []
    for start, end in sorted((min(pair), max(pair)) for pair in ends):
        if pieces and start <= pieces[-1][1] + 1:
            pieces[-1] = pieces[-1][0], max(end, pieces[-1][1])
        else:
            pieces.append((start, end))
    losses["discontinuous mentions cut to one piece"] += len(pieces) > 1
    head = set(markable.get("head", "").lower().split())
    with_head = [p for p in pieces if head & {w.lower() for w in words[p[0] : p[1] + 1]}]
    return with_head[0] if with_head else pieces[-1]


def _without_repeats(chains: Clusters, losses: Losses) -> Clusters:
    """Drops a span's second copy in one chain, and unlinked copies of any span."""
    clusters = [sorted(set(chain)) for chain in chains if chain]
    linked = {span for cluster in clusters if len(cluster) > 1 for span in cluster}
    alone = {cluster[0] for cluster in clusters if len(cluster) == 1} - linked
    clusters = sorted([c for c in clusters if len(c) > 1] + [[span] for span in alone])
    repeats = sum(map(len, chains)) - sum(map(len, clusters))
    losses["markables left out, as they repeat a span"] += repeats
    return clusters
