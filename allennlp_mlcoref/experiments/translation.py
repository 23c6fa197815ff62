"""A corpus and a translator to a parallel corpus, in a run that resumes."""

import json
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import write_corpus
from allennlp_mlcoref.corpora.parallel import from_lines
from allennlp_mlcoref.experiments.translator import Translator
from allennlp_mlcoref.text.detokenising import detokenise


def _done_earlier(progress: Path, identity: str) -> dict[str, str]:
    done: dict[str, str] = {}
    for line in progress.read_bytes().splitlines() if progress.exists() else ():
        try:
            made_by, batch = json.loads(line)
        except ValueError:  # the line that a kill interrupted
            continue
        done |= batch if made_by == identity else {}
    return done


def translate_corpus(
    documents: list[Document], translator: Translator, output: Path, batch_size: int = 32
) -> None:
    texts = [[detokenise(s).strip() or "_" for s in document.sentences] for document in documents]
    progress = output.with_name(output.name + ".progress")
    done = _done_earlier(progress, translator.identity)
    distinct = sorted({text for own in texts for text in own}, key=lambda text: (-len(text), text))
    waiting = [text for text in distinct if text not in done]
    output.parent.mkdir(parents=True, exist_ok=True)
    with (
        progress.open("a", encoding="utf-8") as log,
        tqdm(total=len(distinct), initial=len(distinct) - len(waiting), unit="sentence") as bar,
    ):
        for start in range(0, len(waiting), batch_size):
            batch = waiting[start : start + batch_size]
            done |= (new := dict(zip(batch, translator(batch))))
            print("\n" + json.dumps([translator.identity, new]), end="", file=log, flush=True)
            bar.update(len(batch))
    translator.losses.log(output)
    parallel = [
        replace(
            document,
            language=document.language or translator.source,
            conllu=None,
            translation=from_lines(document.key, [done[text] for text in own], translator.target),
        )
        for document, own in zip(documents, texts)
    ]
    write_corpus(parallel, output)
    progress.unlink()
