import json
import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from helpers import run
from spacy.tokens import DocBin

ENGLISH = json.loads(Path("fixtures/requests.jsonl").read_text().splitlines()[0])["document"]


@pytest.fixture(scope="module")
def nlp(joint):
    nlp = spacy.blank("en")
    nlp.add_pipe("mlcoref", config={"model": str(joint / "model.tar.gz")})
    return nlp


def chains(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_it_gives_the_predictors_result_on_the_pipelines_tokens(nlp):
    text = "\n " + ENGLISH.replace(". ", ".  ")
    doc, expected = nlp(text), nlp.get_pipe("mlcoref").predictor(text)
    assert chains(doc)["coref_clusters_1"] == ["Mira", "She", "her", "her"]
    assert list(chains(doc).values()) == [[m.text for m in e.mentions] for e in expected.entities]
    assert doc._.resolved == expected.resolved != text
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Mira"


def test_pipe_batches_and_keeps_order(nlp):
    texts, calls = [ENGLISH, "", " ", "Hi", ENGLISH], []
    model = nlp.get_pipe("mlcoref").predictor._model
    with model.register_forward_hook(lambda *_: calls.append(1)):
        docs = list(nlp.pipe(texts))
    assert len(calls) == 1 and [chains(d) for d in docs] == [chains(nlp(t)) for t in texts]


@pytest.mark.parametrize("read_first", [False, True])
def test_mentions_survive_merged_tokens_and_docbin(nlp, read_first):
    doc, before = nlp(ENGLISH), chains(nlp(ENGLISH))
    inside = {token.i for group in doc.spans.values() for span in group for token in span}
    free = next(n for n in range(len(doc)) if not inside & {n, n + 1})
    longer = next(span for group in doc.spans.values() for span in group if len(span) > 1)
    assert free < max(inside)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[free : free + 2])
        retokenizer.merge(longer)
    assert not read_first or chains(doc) == before
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [copy] = DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)
    assert chains(copy) == before and copy._.resolved == doc._.resolved


def test_a_saved_pipeline_brings_its_model(joint, nlp, tmp_path):
    shutil.copy(joint / "model.tar.gz", archive := tmp_path / "model.tar.gz")
    own = spacy.blank("en")
    own.add_pipe("sentencizer")
    own.add_pipe("mlcoref", config={"model": str(archive)})
    own.to_disk(tmp_path / "pipeline")
    archive.unlink()
    assert chains(spacy.load(tmp_path / "pipeline")(ENGLISH)) == chains(nlp(ENGLISH))
    assert chains(pickle.loads(pickle.dumps(nlp))(ENGLISH)) == chains(nlp(ENGLISH))


def test_other_pipelines_pay_nothing_for_the_entry_point():
    program = """
import sys, spacy
assert spacy.blank("en").has_factory("mlcoref")
print("allennlp" in sys.modules, spacy.tokens.Doc.has_extension("resolved"))
"""
    assert run("python", "-c", program).stdout.split() == ["False", "False"]
