"""Time and memory on books, on text without punctuation, and over many calls. Linux only."""

import argparse
import json
import resource
import time
from pathlib import Path

import allennlp_mlcoref
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.text.detokenising import detokenise

NAME = "Zebediah Quill"
FIRST_PAGE = f"That winter {NAME} came to the village and rented the mill.\n\n"
LAST_PAGE = f"\n\nMany years later {NAME} went back to the sea."


def text_of(sentences: list[list[str]], words: int) -> str:
    taken, count = [], 0
    while count < words:
        taken.append(sentences[len(taken) % len(sentences)])
        count += len(taken[-1])
    return " ".join(map(detokenise, taken))


def private_mb() -> float:
    """Without mapped files, of which more embedding rows are read as new words come by."""
    resident, mapped = map(int, Path("/proc/self/statm").read_text().split()[1:3])
    return (resident - mapped) * resource.getpagesize() / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("corpus", help="English text, such as data/litbank")
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--calls", type=int, default=2000)
    options = parser.parse_args()
    sentences = [s for document in read_corpus(options.corpus) for s in document.sentences]
    predictor = allennlp_mlcoref.load(options.archive)

    def timed(text: str) -> tuple[float, dict]:
        began = time.perf_counter()
        result = predictor.predict_json({"document": text, "language": "en"})
        return time.perf_counter() - began, result

    report: dict = {"calls_mb": {}}
    short = [sentence for sentence in sentences if len(sentence) < 30]
    began = time.perf_counter()
    for call in range(1, options.calls + 1):
        timed(detokenise(short[call % len(short)]))
        if call % max(1, options.calls // 4) == 0:
            report["calls_mb"][call] = round(private_mb())
    report["seconds_a_call"] = (time.perf_counter() - began) / options.calls

    for words in (options.words // 10, options.words):
        seconds, result = timed(FIRST_PAGE + text_of(sentences, words) + LAST_PAGE)
        found = [sum(m["text"] == NAME for m in e["mentions"]) for e in result["entities"]]
        report[f"book_{words}"] = {"seconds": seconds, "first_page_joins_last": 2 in found}
    unbroken = [[word for sentence in sentences for word in sentence if word.isalpha()]]
    for words in (options.words // 20, options.words // 2):
        report[f"no_punctuation_{words}"] = timed(" ".join(unbroken[0][:words]))[0]
    report["peak_gb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
