"""Prints the requests for a teacher to label: English fiction, or Dutch news."""

import argparse
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from allennlp_mlcoref.files import read_lines

# Passages per book. Emma is left out, as it is in LitBank's dev part.
BOOKS = {
    "austen-persuasion": 28,
    "austen-sense": 34,
    "bryant-stories": 16,
    "carroll-alice": 8,
    "chesterton-ball": 16,
    "chesterton-brown": 36,
    "chesterton-thursday": 18,
    "edgeworth-parents": 48,
    "melville-moby_dick": 26,
}
# Counted by white space, this is a little under a LitBank document.
WORDS = 1400


def passages_of(path: Path) -> Iterator[str]:
    paragraphs: list[str] = []
    for paragraph in re.split(r"\n\s*\n", path.read_text(encoding="latin-1")):
        # Underscores stand for italics.
        paragraphs.append(" ".join(paragraph.replace("_", "").split()))
        if len((text := "\n\n".join(paragraphs)).split()) >= WORDS:
            yield text
            paragraphs = []


def fiction(data: Path) -> Iterator[dict]:
    requests = []
    for book, count in BOOKS.items():
        passages = list(passages_of(data / "nltk/corpora/gutenberg" / f"{book}.txt"))
        for n in sorted({k * len(passages) // count for k in range(count)}):
            requests.append({"id": f"{book}-{n}", "document": passages[n], "scheme": "litbank"})
    # The student of docs/model.md learned from these three in four.
    return (request for n, request in enumerate(requests, 1) if n % 4)


def news(data: Path) -> Iterator[dict]:
    files = (data / "ntrex" / name for name in ("DOCUMENT_IDS.tsv", "newstest2019-ref.nld.txt"))
    for name, rows in groupby(zip(*map(read_lines, files)), key=lambda row: row[0]):
        yield {"id": name, "document": "\n\n".join(line for _, line in rows), "scheme": "openboek"}


if __name__ == "__main__":
    kinds = {"fiction": (fiction, "en"), "news": (news, "nl")}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("--data", type=Path, default=Path("data"))
    options = parser.parse_args()
    requests, language = kinds[options.kind]
    for request in requests(options.data):
        print(json.dumps(request | {"language": language, "singletons": True}))
