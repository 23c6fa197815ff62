from contextlib import nullcontext

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from helpers import build, documents
from transformers import AutoConfig, AutoModel

import allennlp_mlcoref
from allennlp_mlcoref.modules import fast_linear, precision, segments
from allennlp_mlcoref.modules.fast_linear import OneDnnLinear
from allennlp_mlcoref.modules.int8 import Int8Linear, Rounding
from allennlp_mlcoref.plugin import CorefPredictor

CPU = torch.device("cpu")
needs_avx2 = pytest.mark.skipif(not torch.cpu._is_avx2_supported(), reason="no AVX2")
needs_vnni = pytest.mark.skipif(not torch.cpu._is_vnni_supported(), reason="no AVX-512 VNNI")


@pytest.mark.parametrize("has_bf16", [False, True])
def test_the_default_follows_the_hardware(monkeypatch, has_bf16):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    for name in ("auto", "int8"):
        assert precision.float_type(name, CPU) == (torch.bfloat16 if has_bf16 else torch.float32)
    assert precision.float_type("fp32", CPU) == torch.float32


@pytest.mark.parametrize("has_vnni", [False, True])
def test_auto_takes_int8_only_for_a_model_that_allows_it(monkeypatch, has_vnni):
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: has_vnni)
    assert precision.takes_int8("auto", CPU, True) == has_vnni
    assert not precision.takes_int8("auto", CPU, False)
    assert not precision.takes_int8("auto", torch.device("cuda"), True)
    assert not any(precision.takes_int8(name, CPU, True) for name in ("fp32", "bf16"))
    with nullcontext() if has_vnni else pytest.raises(ConfigurationError, match="VNNI"):
        assert precision.takes_int8("int8", CPU, False)


@needs_vnni
@torch.no_grad()
# bf16 itself holds 300 only in steps of 2.
@pytest.mark.parametrize("dtype, offset", [(torch.float32, 300), (torch.bfloat16, 30)])
def test_int8_copes_with_huge_channels_and_keeps_rows_apart(dtype, offset):
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 48), torch.randn(200, 64)
    inputs[:, 3] += offset
    inputs[:, 9] *= 40
    layer.weight[:, [3, 9]] /= 40
    rounded, exact = Int8Linear(layer, Rounding(inputs[:100], dtype)), layer(inputs[100:])
    inputs = inputs.to(dtype)
    assert (rounded(inputs[100:]) - exact).norm() < 0.03 * (exact - exact.mean(0)).norm()
    torch.testing.assert_close(
        rounded(inputs[:1]), rounded(torch.cat([inputs[:1], inputs * 99]))[:1]
    )
    assert rounded(inputs[:0]).shape == (0, 48)
    # Far outside the range, a value is cut off, and does not wrap around.
    assert rounded.rounding(torch.full((1, 64), 1e4, dtype=dtype)).eq(255).all()
    assert rounded.rounding(torch.full((1, 64), -1e4, dtype=dtype)).eq(0).all()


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
    monkeypatch.setattr(fast_linear, "_mkl_is_slow", lambda: True)
    predictor = allennlp_mlcoref.load(joint, precision=chosen)
    layer = predictor._model.encoder.transformer.model.encoder.layer[0]
    assert type(layer.intermediate.dense) is kind
    if chosen == "int8":
        assert type(layer.output.dense) is not Int8Linear
        assert layer.attention.self.query.rounding is layer.attention.self.value.rounding
    else:
        assert type(layer.output.dense) is kind
    assert [r["clusters"] for r in predictor.predict_batch_json(requests)] == expected
    assert predictor.predict_json({"document": "."})["clusters"] == []


@pytest.mark.parametrize(
    "name, avx512, expected",
    [("AMD EPYC", True, True), ("AMD EPYC", False, False), ("Intel Xeon", True, False)],
)
def test_fp32_leaves_mkl_only_on_amd_with_avx512(monkeypatch, name, avx512, expected):
    cpu = {"cpu_name": name, "avx512_f": avx512}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: cpu)
    assert fast_linear._mkl_is_slow() == expected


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
