from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from allennlp_models.coref import CoreferenceResolver
from helpers import build, documents, links_of
from hypothesis import given
from hypothesis import strategies as st

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules import linker
from allennlp_mlcoref.modules.decoding import Decoder, voices_of
from allennlp_mlcoref.modules.memory import Memory
from allennlp_mlcoref.modules.pair_scorer import FEATURES
from allennlp_mlcoref.modules.pruning import Pruner, all_spans, gold_labels

EVERYTHING = {
    "model.inference_order": 2,
    "model.pair_scorer.features": list(FEATURES),
    "model.pair_scorer.dialogue_prior": True,
    "model.encoder.word_pooling": "ends",
    "model.encoder.word_size": 24,
    "model.encoder.segment_length": 16,
}


def book(sentences):
    pool = [sentence for document in documents() for sentence in document.sentences]
    return Document("book", Random(0).choices(pool, k=sentences))


def linking(overrides):
    model = build(overrides)
    model.linker.scorer.head.output.bias.data += 1
    if "dialogue" in (priors := model.linker.scorer.priors):
        priors["dialogue"].weight.data.normal_(generator=torch.Generator().manual_seed(0))
    return model


@torch.no_grad()
def test_the_dialogue_prior_tells_the_narrator_and_each_speaker_apart():
    model = build({"model.pair_scorer.dialogue_prior": True})
    text = 'I sat . | I rose . | " I go . " | " I stay . " | " I know , " he said , " I do . "'
    sentences = [sentence.split() for sentence in text.split("|")]
    document = Document("talk", sentences, language="en")
    own = [(n, n) for n, word in enumerate(document.words) if word == "I"]
    batch = [replace(document, mentions=own)]
    traits = model.find_mentions(batch, model.encoder(batch)).mentions.traits
    traits = {name: torch.as_tensor(values) for name, values in traits.items()}
    described = model.linker.scorer.describe(lambda n: (traits[n][:, None], traits[n]), coarse=True)
    # Narration twice, speech after narration, the next turn, two turns on, and one turn.
    pairs = [(1, 0), (2, 1), (3, 2), (4, 2), (5, 4)]
    assert len({int(described["dialogue"][pair]) for pair in pairs}) == len(pairs)
    assert described["dialogue"][3, 2] == described["dialogue"][4, 3]


def test_it_is_a_coreference_resolver():
    assert isinstance(build(), CoreferenceResolver)


@pytest.mark.parametrize("window", [None, 8])
def test_clusters_do_not_depend_on_batch_mates(window, monkeypatch):
    monkeypatch.setattr(linker, "BLOCK", 16)
    model = linking(EVERYTHING | {"model.window": window, "model.max_antecedents": 5})
    batch = [*documents()[:3], Document("empty", []), book(20), *documents()[3:]]
    together = model(batch)
    assert sum(map(len, together["clusters"])) > 5
    for document, clusters, scores in zip(batch, together["clusters"], together["mention_scores"]):
        alone = model([document])
        assert alone["clusters"] == [clusters]
        assert alone["mention_scores"][0] == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize("words", [0, 1, 2])
@pytest.mark.parametrize(
    "overrides", [EVERYTHING, {"model.mention_loss": 1, "model.pruning": {"gold_plus": 0.4}}]
)
def test_tiny_documents(words, overrides):
    model = build(overrides)
    document = Document(
        "d", [["it"] * words] if words else [], [[(n, n) for n in range(words)]][:words]
    )
    assert model([document])["clusters"] == [[]]
    loss = model.train()([document])["loss"]
    loss.backward()
    assert loss.isfinite()


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("mention_loss", [0, 1])
def test_every_parameter_gets_a_gradient(precision, mention_loss):
    options = {"model.precision": precision, "model.mention_loss": mention_loss}
    options["model.span_size"] = 32 if mention_loss else None
    model = build(EVERYTHING | options | {"model.pruning": {"gold_plus": 1}}).train()
    model(documents())["loss"].backward()
    # Softmax cancels a bias on its logits.
    dead = [n for n, p in model.named_parameters() if p.grad is None or not p.grad.any()]
    assert [n for n in dead if not n.endswith(("key.bias", "attention.bias"))] == []


def trained_parts(**encoder):
    model = build({f"model.encoder.{key}": value for key, value in encoder.items()})
    transformer = model.encoder.transformer.model
    return [name for name, p in transformer.named_parameters() if p.requires_grad]


def test_layers_freezing_and_lora():
    assert not any("layer.1" in name for name in trained_parts(layers=1))
    assert {name[:15] for name in trained_parts(frozen_layers=1)} == {"encoder.layer.1"}
    lora = trained_parts(frozen_layers=1, lora={"rank": 2})
    assert len(lora) == 12 and all("layer.1" in name and "lora_" in name for name in lora)


@pytest.mark.parametrize("lora", [None, {"rank": 2}])
def test_activation_checkpointing_keeps_less_and_gives_the_same_gradients(lora):
    results = []
    for on in (False, True):
        model = build({"model.encoder.activation_checkpointing": on, "model.encoder.lora": lora})
        kept = []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda t, kept=kept: kept.append(t.numel()) or t, lambda t: t
        ):
            words = model.encoder.train()(documents()).words
        words[:, 0].sum().backward()
        gradients = [p.grad.flatten() for p in model.encoder.parameters() if p.requires_grad]
        results.append((sum(kept), torch.cat(gradients)))
    assert results[1][0] < results[0][0] / 2
    torch.testing.assert_close(results[0][1], results[1][1])


def test_the_reused_embedding_gradient_is_the_usual_one():
    gradients = []
    for training in (False, True):
        encoder = build().encoder.train(training)
        for accumulated in (1, 2):
            encoder.zero_grad()
            for document in documents()[:accumulated]:
                encoder([document]).words[:, 0].sum().backward()
        gradients.append(encoder.transformer.model.get_input_embeddings().weight.grad)
    torch.testing.assert_close(*gradients)


def test_speakers_genre_and_scheme_reach_the_scores():
    data = documents("ontonotes", scheme="a") + documents("litbank", scheme="b")
    model = build(data=data)
    torch.nn.init.normal_(model.schemes.weight)
    scores = links_of(model, data[:1])[1].scores
    for change in ({"speakers": None}, {"genre": None}, {"scheme": "b"}):
        assert not links_of(model, [replace(data[0], **change)])[1].scores.equal(scores)
    assert links_of(model, [replace(data[0], scheme=None)])[1].scores.equal(scores)


def test_metadata_dropout_hides_speakers_and_genre():
    model = build(
        {"model.metadata_dropout": 1, "model.lexical_dropout": 0, "model.pruning": {"gold_plus": 1}}
    ).train()
    talk = documents("ontonotes")[0]
    assert model([talk])["loss"] == model([replace(talk, speakers=None, genre=None)])["loss"]


def test_unusable_mentions_still_count_as_gold():
    model = build({"model.max_span_width": 1, "model.pruning": {"spans_per_word": 1}})
    model([Document("d", [list("abc"), list("de")], [[(0, 0), (0, 1)], [(2, 3), (4, 4)]])])
    assert model.get_metrics(reset=True)["mention_recall"] == 0.5


def test_gold_labels():
    batch = [
        Document("a", [["x"]], []),
        Document("b", [["x", "y"], ["z"]], [[(0, 1), (1, 2)], [(2, 2), (0, 1)]]),
    ]
    spans = all_spans(batch, 5)
    assert spans.tolist() == [[0, 0], [1, 1], [1, 2], [2, 2], [3, 3]]
    assert gold_labels(spans, batch).tolist() == [-1, -1, 0, -1, 1]


@given(st.integers(1, 14), st.integers(0, 1000), st.sampled_from([0.4, 1.5]))
def test_a_span_that_crosses_a_better_one_is_dropped(words, seed, ratio):
    spans = all_spans([Document("d", [["w"] * words])], 5)
    scores = np.random.default_rng(seed).normal(size=len(spans))
    expected = []
    for a, b in spans[np.argsort(-scores)].tolist():
        if not any(a < c <= b < d or c < a <= d < b for c, d in expected):
            expected.append([a, b])
    kept = Pruner(spans_per_word=ratio)(spans, scores, np.array([0, words]))
    assert spans[kept].tolist() == sorted(expected[: int(ratio * words)])


@pytest.mark.parametrize("language, own", [("nl", [0, 1, 2]), ("en", [3]), ("de", [])])
def test_a_voice_is_a_first_person_of_the_documents_language(language, own):
    document = Document(
        "d", [["Ik", "myn", "mijne", "I", "wij"]], language=language, speakers=["A"] * 5
    )
    spans = np.array([[0, 0], [1, 1], [2, 2], [3, 3], [4, 4], [0, 1]])
    assert voices_of(document, spans) == dict.fromkeys(own, "A")


def test_decoding():
    spans = np.array([[n, n] for n in range(5)])
    antecedents = np.array([[0, 0], [0, 0], [0, 1], [2, 0], [0, 1]])
    probabilities = np.array([[1, 0, 0], [1, 0, 0], [0.1, 0.6, 0.3], [0.1, 0.5, 0.4], [1, 0, 0]])
    is_mention = np.array([0.4, 0.8, 1, 1, 0.3])
    decode = Decoder()
    found = decode(spans, antecedents, probabilities, is_mention, singletons=True)
    assert found.clusters == [[(0, 0), (2, 2), (3, 3)], [(1, 1)]]
    assert found.scores == pytest.approx({(0, 0): 0.4, (2, 2): 0.6, (3, 3): 0.9, (1, 1): 0.8})
    assert (
        len(decode(spans, antecedents, probabilities, is_mention, singletons=False).clusters) == 1
    )


@pytest.mark.parametrize("by, joins", [("antecedent", (2, 2)), ("entity", (0, 0))])
def test_an_entity_can_outvote_the_best_antecedent(by, joins):
    spans = np.array([[n, n] for n in range(4)])
    probabilities = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0.3, 0.3, 0.4]])
    found = Decoder(by=by)(spans, np.tile([0, 1, 2], (4, 1)), probabilities, None, False)
    assert next(cluster[0] for cluster in found.clusters if (3, 3) in cluster) == joins


def test_candidates_are_bounded_yet_reach_the_first_page(monkeypatch):
    monkeypatch.setattr(linker, "BLOCK", 16)
    options = {"model.window": 20, "model.memory": 4, "model.max_antecedents": 3}
    model = linking(options | {"model.max_span_width": 1, "model.pruning": {"spans_per_word": 1}})
    widths, coarse = [], model.linker.scorer.coarse
    model.linker.scorer.coarse = lambda *a: widths.append(len(a[1])) or coarse(*a)
    _, links = links_of(model, [Document("d", [["Zeb"], *book(80).sentences, ["Zeb"]])])
    assert max(widths) <= 20 + 16 + 2 * 4 + 16 < len(links.scores) / 5
    assert 0 in links.antecedents[-1]


def test_a_window_as_long_as_the_text_is_the_full_search(monkeypatch):
    monkeypatch.setattr(linker, "BLOCK", 16)
    wide, full = (links_of(linking({"model.window": w}), [book(30)])[1] for w in (500, None))
    assert wide.scores.equal(full.scores) and wide.antecedents.equal(full.antecedents)


def test_memory_keeps_the_first_and_latest_mention_of_recent_entities():
    memory = Memory(np.arange(8), np.array([0, 1, 2, 3, 4, 5, 6, 1]), size=1)
    memory.link([-1, -1, 1, 0, 3, -1])
    recalled, namesakes = memory.recall(6, range(6, 8))
    assert recalled.tolist() == [0, 1, 4] and namesakes.tolist() == [-1, 1]


def test_the_nearest_mentions_are_always_candidates():
    _, links = links_of(build({"model.nearest": 2, "model.max_antecedents": 3}), [book(10)])
    for mention, chosen in enumerate(links.antecedents.tolist()[2:], 2):
        assert {mention - 1, mention - 2} <= set(chosen)


def test_the_coarse_loss_reaches_antecedents_that_were_not_chosen():
    document = Document("d", [list("abcd")], [[(0, 0), (3, 3)]])
    options = {"model.max_span_width": 1, "model.max_antecedents": 1, "model.nearest": 1}
    options |= {"model.pruning": {"gold_plus": 1}}
    pulls = []
    for weight in (0, 1):
        model = build(options | {"model.coarse_loss": weight}).train()
        model([document])["loss"].backward()
        pulls.append(model.linker.scorer.priors["distance"].weight.grad[3].item())
    assert pulls[0] == 0 > pulls[1]


def test_masking_and_jitter_act_only_in_training():
    plain, noisy = (
        build({"model.encoder.masking": share, "model.encoder.segment_jitter": share}).encoder
        for share in (0, 0.9)
    )
    text = [book(40)]
    assert noisy(text).words.equal(plain(text).words)
    seen, table = [], noisy.transformer.model.get_input_embeddings()
    table.register_forward_pre_hook(lambda _, ids: seen.append(ids[0].flatten()))
    assert len({len(noisy.train()(text).segment_pieces) for _ in range(4)}) > 1
    assert (torch.cat(seen) == noisy.subwords.mask).float().mean() > 0.5
