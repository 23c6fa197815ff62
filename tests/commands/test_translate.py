import io
import json
from pathlib import Path

import pytest
import sentencepiece
import torch
from helpers import documents, train
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments import translator as translator_module
from allennlp_mlcoref.experiments.translation import translate_corpus
from allennlp_mlcoref.experiments.translator import Translator
from allennlp_mlcoref.text.detokenising import detokenise


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    """A tiny Marian model, taught to answer every text with "Zij gaf hem"."""
    folder, spm = tmp_path_factory.mktemp("marian"), io.BytesIO()
    sentences = [" ".join(sentence) for d in documents() for sentence in d.sentences]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences), model_writer=spm, vocab_size=100, minloglevel=2
    )
    (folder / "pieces.spm").write_bytes(spm.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=spm.getvalue())
    vocabulary = {pieces.id_to_piece(n): n for n in range(100)} | {"<pad>": 100}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    tokenizer = MarianTokenizer(*[str(folder / "pieces.spm")] * 2, str(folder / "vocab.json"))
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 32}
    sizes = {f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in sizes.items()}
    ids = {
        "pad_token_id": 100,
        "decoder_start_token_id": 100,
        "eos_token_id": 2,
        "forced_eos_token_id": 2,
    }
    torch.manual_seed(0)
    model = MarianMTModel(MarianConfig(vocab_size=101, d_model=32, dropout=0, **sizes, **ids))
    batch = tokenizer(
        sentences[:8], text_target=["Zij gaf hem"] * 8, padding=True, return_tensors="pt"
    )
    optimizer = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], 0.01)
    for _ in range(80):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    "words, text",
    [
        ("Acme -LRB- ACM -RRB- does n't care /.", "Acme (ACM) doesn't care."),
        ("`` It 's $ 5 , '' she said .", "“It's $5,” she said."),
        ('" The dogs \' well - known trick ! "', '"The dogs\' well-known trick!"'),
        ("I 'm gon na go", "I'm gonna go"),
    ],
)
def test_detokenising(words, text):
    assert detokenise(words.split()) == text


def test_marian_then_training_then_pairs(marian, tmp_path, mlcoref, monolingual):
    output = tmp_path / "parallel.jsonl"
    mlcoref("translate", "fixtures/ontonotes", "--to", "nl", "--model", marian, "-o", output)
    for source, found in zip(read_corpus("fixtures/ontonotes"), read_corpus(output), strict=True):
        assert (found.key, found.clusters, found.speakers) == (
            source.key,
            source.clusters,
            source.speakers,
        )
        assert found.translation.sentences == [["Zij", "gaf", "hem"]] * len(source.sentences)
    overrides = {"train_data_path.path": str(output), "model.start_from": str(monolingual)}
    train(
        "parallel",
        run := tmp_path / "run",
        overrides | {"trainer.num_epochs": 1, "trainer.optimizer.lr": 1e-4},
    )

    found = json.loads(mlcoref("pairs", run, "fixtures/ontonotes", "--target", "copy", "--json"))
    gold = {d.key: d.clusters for d in read_corpus("fixtures/ontonotes")}
    pairs = [(gold[p["document"]], tuple(p["source"]), tuple(p["target"])) for p in found["pairs"]]
    assert found["counts"]["pairs"] == sum(len(c) for clusters in gold.values() for c in clusters)
    assert found["counts"]["same_mention"] == sum(a == b for _, a, b in pairs)
    coreferent = sum(
        a != b and any(a in c and b in c for c in clusters) for clusters, a, b in pairs
    )
    assert found["counts"]["coreferent"] == coreferent > 0
    printed = mlcoref("pairs", run, "fixtures/parallel.en-nl.jsonl")
    assert "[Mira] missed the ferry" in printed and "not known" in printed
    assert "not trained with" in mlcoref("pairs", monolingual, output, fails=True)


def test_long_and_endless_sentences_are_split_not_cut(marian, monkeypatch):
    monkeypatch.setattr(translator_module, "MAX_PIECES", 40)
    translator, given = Translator("en", "nl", model_name=marian), []

    def generate(texts):
        given.extend(texts)
        return [None if len(text) > 30 else text.upper() for text in texts]

    translator._generate = generate
    long = "Mira missed the ferry, because it left early and she called her brother " * 4 + "then."
    assert translator([long, "Hi."]) == [long.upper(), "HI."]
    assert max(map(len, translator.tokenizer(given).input_ids)) <= 40


def test_a_translation_that_never_ends_is_noticed(marian):
    translator = Translator("en", "nl", model_name=marian)
    translator.model.final_logits_bias[0, 2] = -1e4
    assert translator(["He left."]) == ["He left."]
    assert "never ended" in next(iter(translator.losses))


def test_an_interrupted_run_resumes_and_chinese_gets_words(marian, tmp_path):
    translator, batches = Translator("en", "zh", model_name=marian), []

    def generate(texts):
        batches.append(texts)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return ["她买了iPhone。"] * len(texts)

    translator._generate = generate
    source, output = [Document("d", [["a"] * n for n in (1, 4, 2, 3)], [])], tmp_path / "x.jsonl"
    with pytest.raises(KeyboardInterrupt):
        translate_corpus(source, translator, output, batch_size=2)
    assert not output.exists()
    with Path(f"{output}.progress").open("a") as progress:
        progress.write('\n["torn')
    translate_corpus(source, translator, output, batch_size=2)
    assert batches == [["a a a a", "a a a"], ["a a", "a"], ["a a", "a"]]
    assert read_corpus(output)[0].translation.sentences == [["她", "买", "了", "iPhone", "。"]] * 4
    assert list(tmp_path.iterdir()) == [output]


def test_t5_for_real():
    try:
        translator = Translator("en", "de", model_name="google-t5/t5-small")
    except InputError:
        pytest.skip("google-t5/t5-small cannot be downloaded")
    assert "Haus" in translator(["The house is small."])[0]
    with pytest.raises(InputError, match="knows only"):
        Translator("en", "nl", model_name="google-t5/t5-small")
