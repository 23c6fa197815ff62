"""Writes clusters into CoNLL-U: onto the document's own lines if it has them."""

from collections.abc import Iterable, Iterator

from allennlp_mlcoref.corpora.brackets import Bracket, brackets_by_word
from allennlp_mlcoref.corpora.conll import cell
from allennlp_mlcoref.corpora.conllu import COMMENT, FIELDS, tree_head, tree_parents
from allennlp_mlcoref.corpora.document import Document, Losses


def write(documents: Iterable[Document], losses: Losses, first_entity: int = 1) -> Iterator[str]:
    """Entity ids are unique in a file."""
    for document in documents:
        lines = document.conllu or list(_bare_lines(document, losses))
        yield f"# newdoc id = {cell(document.key, 'names', losses)}"
        yield f"# global.Entity = {FIELDS}"
        yield from _annotated(document, lines, first_entity, losses)
        if lines and lines[-1]:
            yield ""
        first_entity += len(document.clusters or [])


def _bare_lines(document: Document, losses: Losses) -> Iterator[str]:
    losses["documents whose raw text is left out"] += document.text is not None
    for name in ("part", "language", "scheme", "genre"):
        if value := getattr(document, name):
            yield f"# meta::{name} = {cell(str(value), 'names', losses)}"
    for number, (start, sentence) in enumerate(zip(document.sentence_starts, document.sentences)):
        words = [cell(word, "words", losses) for word in sentence]
        yield f"# sent_id = {'_'.join(document.key.split())}-{number + 1}"
        speakers = (document.speakers or [])[start : start + len(sentence)]
        losses["sentences with several speakers, given the first"] += len(set(speakers)) > 1
        if speakers and speakers[0]:
            yield f"# speaker = {cell(speakers[0], 'speakers', losses)}"
        yield f"# text = {' '.join(words)}"
        for index, word in enumerate(words, 1):
            yield f"{index}\t{word}" + "\t_" * 8
        yield ""


def _annotated(
    document: Document, lines: list[str], first_entity: int, losses: Losses
) -> Iterator[str]:
    brackets = brackets_by_word(document.clusters or [], losses)
    parents = tree_parents(lines)
    # A head is counted over nodes, and empty nodes are not words.
    ids = [line.partition("\t")[0] for line in lines if line[:1].isdecimal()]
    node_of = [n for n, id in enumerate(id for id in ids if "-" not in id) if "." not in id]

    def written(bracket: Bracket) -> str:
        label = f"e{first_entity + bracket.entity}"
        if not bracket.opens:
            return f"{label})"
        head = document.heads.get(bracket.span, tree_head(bracket.span, parents))
        fields = "" if head is None else f"--{node_of[head] - node_of[bracket.span[0]] + 1}"
        return f"({label}{fields}" + ")" * bracket.closes

    word = 0
    for line in lines:
        if not line or line[0] == "#":
            comment = COMMENT.fullmatch(line)
            if not comment or comment[1].split()[:1] not in (["newdoc"], ["global.Entity"]):
                yield line
            continue
        *row, misc = line.split("\t")
        items = []
        for item in misc.split("|"):
            name, _, value = item.partition("=")
            if name == "Entity":
                described = sum(bool(set(b.split("-")[1:2]) - {""}) for b in value.split("(")[1:])
                losses["mentions whose type and other Entity fields are left out"] += described
            elif name in ("Bridge", "SplitAnte"):
                losses["Bridge and SplitAnte items left out, as entities are renumbered"] += 1
            elif item != "_":
                items.append(item)
        if row[0].isdecimal():
            if word in brackets:
                place = sum(item < "Entity=" for item in items)
                items.insert(place, "Entity=" + "".join(map(written, brackets[word])))
            word += 1
        yield "\t".join([*row, "|".join(items) or "_"])
