import pytest
import torch
import torch.nn.functional as F
from allennlp.common.checks import ConfigurationError
from helpers import build, documents

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules.schedule import Progress, Schedule


def with_head(data=None, **options):
    return build({"model.domain_head": options, "model.encoder.segment_length": 16}, data=data)


def domain_loss(model, batch):
    return model.domain_head(batch, model.encoder(batch), model.progress).loss


def gradients(module):
    return torch.cat([p.grad.flatten() for p in module.parameters() if p.grad is not None])


@pytest.mark.parametrize("inputs", ["tokens", "pooled"])
def test_reversal_turns_the_encoders_gradient_and_leaves_the_heads(inputs):
    plain, turned = (with_head(inputs=inputs, reversal=reversal) for reversal in (None, 0.3))
    for model in (plain, turned):
        domain_loss(model, documents()).backward()
    assert gradients(plain.encoder).any()
    torch.testing.assert_close(gradients(turned.encoder), -0.3 * gradients(plain.encoder))
    torch.testing.assert_close(gradients(turned.domain_head), gradients(plain.domain_head))


@pytest.mark.parametrize("reduction", ["sum", "mean"])
def test_the_loss_is_binary_cross_entropy_on_real_pieces_only(reduction):
    model = with_head(reduction=reduction, language_weights={"nl": 3})
    batch = [
        Document("a", [["She", "left", "."]], language="en"),
        Document("b", [["Zij"]], language="nl"),
    ]
    expected = 0
    for document, truth, weight in zip(batch, (0.0, 1.0), (1, 3)):
        ids = torch.tensor([[0, *model.encoder.subwords([document])[0].ids, 2]])
        states = model.encoder.transformer.model(ids).last_hidden_state[0, 1:-1]
        logits = model.domain_head.classifier(states).squeeze(1)
        target = torch.full_like(logits, truth)
        expected += weight * F.binary_cross_entropy_with_logits(logits, target, reduction=reduction)
    torch.testing.assert_close(domain_loss(model, batch), expected)


def test_pooled_input_is_one_vector_a_segment():
    model, batch = with_head(inputs="pooled"), documents()
    confusion = model.domain_head(batch, model.encoder(batch), model.progress).confusion
    assert confusion.sum() == sum(len(p.segment_starts) - 1 for p in model.encoder.subwords(batch))


def test_alpha_follows_its_schedule():
    model = with_head(weight={"delay": 10, "duration": 20})
    model.progress = Progress(15, 100)
    output = model(documents())
    torch.testing.assert_close(output["loss"], output["coref_loss"] + 0.25 * output["domain_loss"])


def test_schedules():
    delayed = Schedule(delay=20_000, duration=25_000)
    assert [delayed(Progress(step)) for step in (0, 20_000, 32_500, 45_000, 99_000)] == [
        0,
        0,
        0.5,
        1,
        1,
    ]
    assert Schedule(start=1, end=3, duration=0.5, unit="fraction")(Progress(10, 80)) == 1.5
    with pytest.raises(ConfigurationError, match="fraction"):
        Schedule(duration=0.5)


def test_three_languages_and_unlabelled_text():
    german = Document("de", [["Sie", "kam", "."]], language="de")
    model = with_head(data=[*documents(), german]).train()
    output = model([german])
    output["loss"].backward()
    assert "coref_loss" not in output and output["confusion"].shape == (3, 3)
    assert gradients(model.encoder).any() and model.mention_scorer.from_words.weight.grad is None
    labelled = documents()[:1]
    model.eval()
    torch.testing.assert_close(
        model([*labelled, german])["coref_loss"], model(labelled)["coref_loss"]
    )


def test_one_language_is_refused():
    with pytest.raises(ConfigurationError, match="two languages"):
        with_head(data=documents("litbank"))
