import math

import pytest
import torch
from helpers import build, documents

from allennlp_mlcoref.models.auxiliary import best_pairs
from allennlp_mlcoref.modules.cross_lingual import equation_2

OWN_ENCODER = {"model_name": "fixtures/encoder", "segment_length": 20, "layers": 1, "word_size": 12}


@pytest.fixture
def batch():
    return documents("parallel.en-nl.jsonl")


def parallel(batch, overrides=None, **options):
    return build(
        {"model.cross_lingual": {"adapter_size": 8} | options} | (overrides or {}), data=batch
    )


def test_equation_2():
    expected = math.exp(-2) + 1 + math.exp(3) + 3 * math.exp(10)
    assert equation_2(torch.tensor([2.0, 0.0, -3.0, -12.0])).item() == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_equation_2_is_finite_for_any_scores(dtype):
    scores = torch.tensor(
        [-torch.inf, -3e38, -1e4, 0, 3e38, torch.inf], dtype=dtype, requires_grad=True
    )
    (loss := equation_2(scores)).backward()
    assert loss.isfinite() and scores.grad.isfinite().all() and scores.grad[2] < 0


def test_the_loss_is_equation_2_over_the_source_scorers(batch):
    """Worked out pair by pair, with no adapter: they start as the identity."""
    model = parallel(batch, {"model.pair_scorer.features": ["distance"]}, lookahead=4, weight=0.5)
    scorer, expected = model.linker.scorer, 0
    torch.nn.init.normal_(scorer.priors["distance"].weight)
    for document in batch:
        source, target = (
            model.find_mentions([side], model.encoder([side])).mentions
            for side in (document, document.translation)
        )
        for mention, start in zip(source.vectors, source.traits["piece"]):
            scores = []
            for other, score, other_start in zip(
                target.vectors, target.scores, target.traits["piece"]
            ):
                if other_start < start + 4:
                    bucket = min(9, math.ceil(abs(other_start - start) / 10))
                    hidden = scorer.from_mention(mention) + scorer.from_antecedent(other)
                    hidden += scorer.from_product(mention * other)
                    hidden += scorer.from_features(scorer.features["distance"].weight[bucket])
                    coarse = (
                        mention @ scorer.bilinear(other) + scorer.priors["distance"].weight[bucket]
                    )
                    scores.append((coarse + scorer.head(hidden) + score).item())
            expected += math.exp(-max(scores)) if scores else 0
    output = model(batch)
    assert output["cross_lingual_loss"].item() == pytest.approx(expected, rel=1e-4)
    assert (output["loss"] - output["coref_loss"]).item() == pytest.approx(expected / 2, rel=1e-3)


def test_adapters_start_as_the_identity_and_nothing_is_copied(batch):
    scorer, inputs = parallel(batch).cross_lingual, torch.randn(3, 64)
    assert scorer.mention_adapter(inputs).equal(inputs) and scorer.pair_adapter(inputs).equal(
        inputs
    )
    assert {name.split(".")[0] for name in scorer.state_dict()} == {
        "mention_adapter",
        "pair_adapter",
    }


@pytest.mark.parametrize("encoder", [None, OWN_ENCODER])
def test_every_adapter_and_the_source_side_learn(batch, encoder):
    model = parallel(batch, encoder=encoder).train()
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    # The first step moves each adapter's zero half, which lets a gradient through to the other.
    for part in ("adapter.up", ""):
        optimizer.zero_grad()
        model(batch)["cross_lingual_loss"].backward()
        for name, parameter in model.cross_lingual.named_parameters():
            assert part not in name or "key.bias" in name or parameter.grad.any(), name
        optimizer.step()
    assert model.encoder.transformer.model.embeddings.word_embeddings.weight.grad.any()
    assert model.linker.scorer.from_product.weight.grad.any()


def test_pairs_stay_within_their_document(batch):
    model = parallel(batch)
    source = model.find_mentions(batch, model.encoder(batch)).mentions
    pairs, target, _ = best_pairs(model, batch, source)
    owners = source.traits["document"][pairs.sources]
    assert set(owners) == {0, 1} and (owners == target.traits["document"][pairs.targets]).all()


def test_with_the_domain_head_the_translation_is_its_second_language(batch):
    output = parallel(batch, {"model.domain_head": {}})(batch)
    assert output["confusion"].sum(1).all() and "cross_lingual_loss" in output
