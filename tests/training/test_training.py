import json
import signal

import numpy as np
import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from helpers import allennlp, run, train

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.training.learning_rate import LinearSchedule
from allennlp_mlcoref.training.step_log import has_collapsed

SHORT = {"trainer.num_epochs": 2}


def weights(folder):
    return torch.load(folder / "best.th")


def test_the_model_learns_its_fixture_and_evaluate_prints_it(monolingual):
    printed = json.loads(
        allennlp("evaluate", monolingual / "model.tar.gz", "fixtures/ontonotes").stdout
    )
    assert printed["coref_f1"] == printed["en_coref_f1"] > 0.95
    assert {
        "coref_precision",
        "coref_recall",
        "mention_recall",
        "mention_f1",
        "ceafe_f1",
    } < printed.keys()
    metrics = json.loads((monolingual / "metrics.json").read_text())
    assert printed["coref_f1"] == metrics["best_validation_coref_f1"]


@pytest.mark.parametrize("corpus", ["litbank", "sonar", "corefud.conllu", "parallel.en-nl.jsonl"])
def test_evaluate_takes_any_format_and_agrees_with_score(joint, corpus, tmp_path, mlcoref):
    corpus, predictions = f"fixtures/{corpus}", tmp_path / "new/p.jsonl"
    found = evaluate_from_archive(joint, corpus, str(tmp_path / "new/m.json"), str(predictions), 2)
    scored = json.loads(mlcoref("score", corpus, predictions, "--json"))
    assert found["coref_f1"] == pytest.approx(scored["conll_f1"])
    assert found["mention_f1"] == pytest.approx(scored["mention"]["f1"])
    assert json.loads((tmp_path / "new/m.json").read_text()) == found


def test_evaluation_is_whole_even_without_a_validation_loader(tmp_path):
    metrics = train(
        "joint",
        tmp_path,
        SHORT | {"validation_data_loader": None, "data_loader.window.max_words": 9},
    )
    corpora = json.dumps(json.loads((tmp_path / "config.json").read_text())["train_data_path"])
    whole = evaluate_from_archive(
        tmp_path, corpora, cmd_overrides={"data_loader": {"type": "mlcoref"}}
    )
    assert evaluate_from_archive(tmp_path, corpora) == whole
    assert metrics["best_validation_mention_recall"] == whole["mention_recall"]
    assert whole["mean_coref_f1"] == pytest.approx(
        (whole["en_coref_f1"] + whole["nl_coref_f1"]) / 2
    )


def test_the_domain_head_is_reported_drawn_and_left_out_of_prediction(tmp_path, mlcoref):
    text = {"type": "mlcoref_text", "path": "fixtures/text"}
    metrics = train(
        "adversarial",
        tmp_path,
        SHORT | {"train_data_path.text": text, "validation_data_path": "fixtures/sonar"},
    )
    assert metrics["training_domain_loss"] > 0 and metrics["training_coref_loss"] > 0
    assert {"training_en_domain_accuracy", "validation_nl_domain_accuracy"} < metrics.keys()
    events = b"".join(path.read_bytes() for path in (tmp_path / "log").rglob("events*"))
    assert all(name in events for name in (b"domain_loss", b"nl_coref_f1", b"en_domain_accuracy"))
    assert load_archive(tmp_path).model.domain_head is None
    pictures = mlcoref("report", tmp_path).split()
    assert [path.rpartition("/")[2] for path in pictures] == [
        "f1.png",
        "losses.png",
        "classified.png",
    ]
    assert all((tmp_path / path).read_bytes().startswith(b"\x89PNG") for path in pictures)


def test_a_collapsed_head_gets_a_warning(tmp_path):
    train(
        "adversarial",
        tmp_path,
        {
            "trainer.num_epochs": 4,
            "model.domain_head.language_weights": {"nl": 0},
            "model.domain_head.reversal": 0,
        },
    )
    log = (tmp_path / "out.log").read_text()
    assert "has collapsed" in log and "type: 'balanced'" in log


def test_a_head_that_swings_between_answers_has_collapsed_too():
    def steps(*confusions):
        return [np.array(confusion) for confusion in confusions for _ in range(40)]

    english, dutch, swapped = [[9, 0], [9, 0]], [[0, 9], [0, 9]], [[0, 9], [9, 0]]
    right, chance, one_language = [[9, 0], [0, 9]], [[5, 4], [4, 5]], [[0, 9], [0, 0]]
    assert has_collapsed(steps(english, dutch, swapped, right))
    assert not has_collapsed(steps(english, chance, right))
    assert not has_collapsed(steps(one_language)) and not has_collapsed([])


def test_unusable_mentions_and_epochs_are_logged(monolingual):
    log = (monolingual / "out.log").read_text()
    assert "they still count as gold" in log and "Epoch 3, en: 4 documents" in log


@pytest.mark.parametrize(
    "key",
    ["trainer.num_epocs", "model.windw", "model.encoder.layer", "data_loader.window.max_word"]
    + ["dataset_reader.langauge", "trainer.checkpointer.keep", "train_data_pth"],
)
def test_a_misspelt_key_is_an_error(tmp_path, key):
    with pytest.raises((ConfigurationError, TypeError), match=key.rpartition(".")[2]):
        train("monolingual", tmp_path, {key: 1})


@pytest.mark.parametrize(
    "overrides, message",
    [
        ({"model.mention_loss": 1e38}, r"the loss is inf at step 1, on (bc|nw)/fixture"),
        ({"model.cross_lingual": {}}, "needs translations"),
        ({"train_data_path": "fixtures/requests.jsonl"}, "'en' has no `clusters`"),
        ({"validation_data_path": "fixtures/requests.jsonl"}, "cannot evaluate on 'en'"),
    ],
)
def test_runs_that_cannot_work_stop(tmp_path, overrides, message):
    with pytest.raises(InputError, match=message):
        train("monolingual", tmp_path, overrides)


def test_the_learning_rate_schedule():
    groups = [{"params": [torch.zeros(1)], "warmup": 0.4}, {"params": [torch.zeros(1)]}]
    schedule = LinearSchedule(optimizer := torch.optim.SGD(groups, lr=1), 1, 5)
    rates = [
        schedule.step_batch(step) or [g["lr"] for g in optimizer.param_groups]
        for step in range(1, 6)
    ]
    assert np.transpose(rates) == pytest.approx(
        np.array([[0.5, 1, 1, 2 / 3, 1 / 3], [1, 0.8, 0.6, 0.4, 0.2]])
    )


RESUMABLE = {
    "trainer.num_epochs": 3,
    "trainer.checkpointer.save_every_num_batches": 4,
    "data_loader.window.max_words": 14,
    "model.domain_head.weight": {"duration": 0.8, "unit": "fraction"},
    "model.domain_head.reversal": {"delay": 3, "duration": 15},
}
KILLER = """
import os, signal, sys, torch
from allennlp_mlcoref import plugin
from allennlp.commands.train import train_model_from_file
from allennlp.training import gradient_descent_trainer as trainer

moment, folder, overrides = sys.argv[1:]
save, link = torch.save, trainer.hardlink_or_copy

def saving(state, path):
    save(state, path)
    if moment in str(path):
        os.truncate(path, 100)
        os.kill(os.getpid(), signal.SIGKILL)

torch.save = saving
if moment == "best":
    trainer.hardlink_or_copy = lambda *paths: os.kill(os.getpid(), signal.SIGKILL)
train_model_from_file("fixtures/configs/adversarial.jsonnet", folder, overrides)
"""


def steps(folder):
    lines = (folder / "steps.jsonl").read_text().splitlines()
    return {step["step"]: step for step in map(json.loads, lines)}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    train("adversarial", folder := tmp_path_factory.mktemp("unbroken"), RESUMABLE)
    return folder


@pytest.mark.parametrize("moment", ["training_state_e1_b8", "model_state_e1_b8", "best"])
def test_recovery_after_sigkill_equals_an_unbroken_run(unbroken, tmp_path, moment):
    killed = run("python", "-c", KILLER, moment, tmp_path, json.dumps(RESUMABLE), check=False)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    train("adversarial", tmp_path, RESUMABLE, recover=True)
    assert steps(tmp_path) == steps(unbroken)
    assert steps(tmp_path)[10]["lambda"] == pytest.approx(0.4)
    torch.testing.assert_close(weights(tmp_path), weights(unbroken), rtol=0, atol=0)


def test_recovering_a_finished_run_keeps_its_metrics(unbroken):
    before = json.loads((unbroken / "metrics.json").read_text())
    assert train("adversarial", unbroken, RESUMABLE, recover=True) == before


def test_two_ranks_score_every_document_once(tmp_path):
    """With the domain head, parallel data, and fewer batches than two ranks can share."""
    parallel = {"type": "mlcoref_parallel", "path": "fixtures/parallel.en-nl.jsonl"}
    validation = {"en": "fixtures/ontonotes", "nl": "fixtures/sonar"}
    overrides = {
        "distributed": {"cuda_devices": [-1, -1]},
        "train_data_path": {"en": parallel, "nl": "fixtures/sonar"},
        "validation_data_path": validation,
        "test_data_path": validation,
        "evaluate_on_test": True,
        "validation_data_loader.batch_size": 1,
        "data_loader.mix": "full",
        "model.cross_lingual": {"adapter_size": 8},
        "trainer.num_epochs": 8,
    }
    config = "fixtures/configs/adversarial.jsonnet"
    loopback = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    allennlp(
        "train", config, "-s", tmp_path, "-o", json.dumps(overrides), env=loopback, timeout=300
    )
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["training_domain_loss"] > 0 and "training_cross_lingual_loss" in metrics
    found = evaluate_from_archive(tmp_path / "model.tar.gz", json.dumps(validation))
    assert found["coref_f1"] > 0.3
    for name in (name for name in found if name != "loss"):
        assert metrics[f"best_validation_{name}"] == pytest.approx(found[name]), name
        assert metrics[f"test_{name}"] == pytest.approx(found[name]), name
