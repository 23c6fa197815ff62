import pytest
import torch
from allennlp.models import load_archive
from helpers import build, documents
from transformers import AutoConfig, AutoModel

import allennlp_mlcoref
from allennlp_mlcoref.modules import fast_linear, precision, segments
from allennlp_mlcoref.modules.fast_linear import Int8Linear, OneDnnLinear
from allennlp_mlcoref.plugin import CorefPredictor

needs_avx2 = pytest.mark.skipif(not torch.cpu._is_avx2_supported(), reason="no AVX2")
needs_vnni = pytest.mark.skipif(not torch.cpu._is_vnni_supported(), reason="no AVX-512 VNNI")


@pytest.mark.parametrize("has_bf16", [False, True])
def test_the_default_follows_the_hardware(monkeypatch, has_bf16):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    assert precision.resolve("auto", torch.device("cpu")) == ("bf16" if has_bf16 else "fp32")
    assert precision.resolve("fp32", torch.device("cpu")) == "fp32"


@needs_vnni
@torch.no_grad()
def test_int8_copes_with_huge_channels_and_keeps_rows_apart():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 48), torch.randn(200, 64)
    inputs[:, 3] += 300
    inputs[:, 9] *= 40
    layer.weight[:, [3, 9]] /= 40
    rounded, exact = Int8Linear(layer, inputs[:100]), layer(inputs[100:])
    assert (rounded(inputs[100:]) - exact).norm() < 0.03 * (exact - exact.mean(0)).norm()
    torch.testing.assert_close(
        rounded(inputs[:1]), rounded(torch.cat([inputs[:1], inputs * 99]))[:1]
    )
    assert rounded(inputs[:0]).shape == (0, 48)


@needs_vnni
@torch.no_grad()
@pytest.mark.parametrize("activation", [torch.relu, torch.nn.functional.gelu])
def test_int8_after_an_activation(activation):
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 48), activation(torch.randn(200, 64))
    rounded = Int8Linear(layer, inputs[:100])
    assert rounded.one_sided
    assert (rounded(inputs) - layer(inputs)).norm() < 0.01 * layer(inputs).norm()


@pytest.mark.parametrize(
    "chosen, kind",
    [
        pytest.param("fp32", OneDnnLinear, marks=needs_avx2),
        ("bf16", OneDnnLinear if torch.cpu._is_avx512_bf16_supported() else torch.nn.Linear),
        pytest.param("int8", Int8Linear, marks=needs_vnni),
    ],
)
def test_each_precision_gives_a_trained_models_clusters(joint, monkeypatch, chosen, kind):
    requests = [{"sentences": d.sentences, "language": "en"} for d in documents("ontonotes")]
    expected = [r["clusters"] for r in allennlp_mlcoref.load(joint).predict_batch_json(requests)]
    monkeypatch.setattr(fast_linear, "SMALLEST", 32)
    monkeypatch.setattr(fast_linear, "_is_amd", lambda: True)
    predictor = allennlp_mlcoref.load(joint, precision=chosen)
    assert type(predictor._model.encoder.transformer.model.encoder.layer[0].output.dense) is kind
    assert [r["clusters"] for r in predictor.predict_batch_json(requests)] == expected
    assert predictor.predict_json({"document": "."})["clusters"] == []


def test_a_model_in_training_is_not_changed_by_a_predictor(joint):
    model = build({"model.encoder.lora": {"rank": 2}})
    names = list(model.state_dict())
    CorefPredictor(model, load_archive(joint).dataset_reader)
    assert list(model.state_dict()) == names


@torch.no_grad()
@pytest.mark.parametrize("kind", segments.PACKABLE)
def test_packed_segments_get_the_states_they_have_alone(monkeypatch, kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        kind, vocab_size=50, num_hidden_layers=2, initializer_range=0.3, **sizes
    )
    model = AutoModel.from_config(config).eval()
    pieces = [torch.randint(3, 50, (length,)).tolist() for length in (5, 9, 5, 5, 2, 30, 9)]
    alone = [model(torch.tensor([ids])).last_hidden_state[0] for ids in pieces]
    monkeypatch.setitem(segments.PIECES_AT_ONCE, "cpu", 40)
    monkeypatch.setattr(segments, "SCORES_AT_ONCE", 100)
    with torch.autocast("cpu", torch.bfloat16):
        groups = list(segments.run_segments(model, pieces, "sdpa"))
    assert sum(len(states) for _, states, _ in groups) == sum(map(len, pieces))
    for group, states, starts in groups:
        for n, start in zip(group, starts):
            assert (states[start : start + len(pieces[n])] - alone[n]).abs().mean() < 0.03
