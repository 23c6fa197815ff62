import io
import json
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.models import load_archive
from helpers import allennlp, build, documents, links_of, train, trained_model

import allennlp_mlcoref
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.models.weights import opened
from allennlp_mlcoref.modules import pretrained

ONE_EPOCH = {"trainer.num_epochs": 1}


@pytest.fixture
def unpacked(monolingual, tmp_path):
    with tarfile.open(monolingual / "model.tar.gz") as archive:
        archive.extractall(tmp_path / "model")
    return tmp_path / "model"


def edit_config(folder, edit):
    edit(found := json.loads((folder / "config.json").read_text()))
    (folder / "config.json").write_text(json.dumps(found))


def test_an_archive_needs_no_network_cache_or_encoder_folder(monolingual, tmp_path):
    shutil.copy(monolingual / "model.tar.gz", tmp_path)
    request = open("fixtures/requests.jsonl").readline()  # noqa: SIM115
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    printed = allennlp(
        "predict", "model.tar.gz", "-", input=request, cwd=tmp_path, env=offline
    ).stdout
    assert json.loads(printed.removeprefix("prediction:"))["entities"][0]["name"] == "Mira"


@pytest.mark.parametrize(
    "name",
    ["mention_scorer.head.output.bias", "encoder.transformer._extra_state"]
    + ["encoder.transformer.model.encoder.layer.1.output.dense.weight"],
)
def test_a_missing_tensor_is_named(unpacked, name):
    state = torch.load(unpacked / "weights.th")
    del state[name]
    torch.save(state, unpacked / "weights.th")
    with pytest.raises(InputError, match=name):
        load_archive(unpacked)


def test_an_archive_of_format_1_still_opens():
    predictor = allennlp_mlcoref.load("fixtures/archives/format-1.tar.gz")
    text = "Anna kocht een fiets op de markt. Zij gaf hem aan haar broer. Hij bedankte haar."
    result = predictor.predict_json({"document": text})
    assert [entity["name"] for entity in result["entities"]] == ["Anna", "een fiets", "haar broer"]


def test_a_tensor_of_another_shape_is_named(unpacked):
    with pytest.raises(InputError, match="span_projection.weight"):
        load_archive(unpacked, overrides={"model.span_size": 16})


@pytest.mark.parametrize("encoder", [{"lora": {"rank": 2}}, {}])
def test_frozen_weights_of_a_hub_model_are_left_out(tmp_path, monkeypatch, encoder):
    monkeypatch.setattr(pretrained, "_revision", lambda name: "1" * 40)
    overrides = {f"model.encoder.{k}": v for k, v in (encoder | {"frozen_layers": 1}).items()}
    trained = trained_model("monolingual", tmp_path, ONE_EPOCH | overrides).eval()
    state = torch.load(tmp_path / "best.th")
    assert not any("embeddings" in name or "layer.0" in name for name in state)
    loaded = allennlp_mlcoref.load(tmp_path)._model
    trained.pruner.threshold = loaded.pruner.threshold = None
    with torch.no_grad():
        scores = [links_of(model, documents())[1].scores for model in (loaded, trained)]
    torch.testing.assert_close(*scores, atol=1e-4, rtol=1e-4)
    del state[name := next(name for name in state if "layer.1" in name)]
    torch.save(state, tmp_path / "best.th")
    with pytest.raises(InputError, match=name):
        load_archive(tmp_path)


def test_a_new_model_starts_from_an_archive_and_then_does_without_it(joint, tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "_revision", lambda name: "1" * 40)
    source = shutil.copy(joint / "model.tar.gz", tmp_path / "source.tar.gz")
    dutch = {"path": "fixtures/sonar", "language": "nl", "scheme": "sonar"}
    overrides = {
        "model.start_from": str(source),
        "model.encoder.lora": {"rank": 2},
        "model.pair_scorer.dialogue_prior": True,
        "train_data_path": dutch,
        "trainer.optimizer.lr": 0,
    }
    train("joint", tmp_path / "new", ONE_EPOCH | overrides)
    source.unlink()
    old, new = (evaluate_from_archive(run, json.dumps(dutch)) for run in (joint, tmp_path / "new"))
    assert new == pytest.approx(old, rel=1e-3) and new["coref_f1"] > 0.9
    # The prior that it gained can be left out again.
    without = build({"model.start_from": str(tmp_path / "new"), "model.encoder.lora": {"rank": 2}})
    assert "dialogue" not in without.linker.scorer.priors


def test_prediction_loads_no_target_encoder(tmp_path):
    encoder = {"model_name": "fixtures/encoder", "segment_length": 32, "word_size": 8}
    metrics = train("parallel", tmp_path, ONE_EPOCH | {"model.cross_lingual.encoder": encoder})
    assert (
        metrics["training_cross_lingual_loss"] > 0
        and "training_cross_lingual_best_score" in metrics
    )
    assert load_archive(tmp_path).model.cross_lingual is None
    whole = load_archive(tmp_path, overrides={"model.with_auxiliary": True}).model
    assert whole.cross_lingual.encoder.word_size == 8


def test_unpacked_files_do_not_get_the_owner_that_the_archive_names(tmp_path):
    member = tarfile.TarInfo("config.json")
    member.uid, member.uname = 4321, "daemon"
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO())
    with opened(tmp_path / "model.tar.gz") as folder:
        assert Path(folder, "config.json").stat().st_uid == tmp_path.stat().st_uid


@pytest.mark.parametrize("kind", ["path", "link"])
def test_unpacking_writes_nothing_outside(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with tarfile.open(tmp_path / "bad.tar.gz", "w:gz") as archive:
        if kind == "link":
            link = tarfile.TarInfo("up")
            link.type, link.linkname = tarfile.SYMTYPE, ".."
            archive.addfile(link)
        archive.addfile(
            tarfile.TarInfo("up/escaped" if kind == "link" else "../escaped"), io.BytesIO()
        )
    with pytest.raises(InputError, match="not safe to unpack"):
        load_archive(tmp_path / "bad.tar.gz")
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize(
    "block", ["model", "dataset_reader", "validation_data_loader", "evaluation"]
)
def test_an_archive_imports_no_module(unpacked, tmp_path, monkeypatch, block):
    (tmp_path / "named_by_archive.py").write_text("class Thing: pass")
    monkeypatch.syspath_prepend(tmp_path)
    edit_config(unpacked, lambda found: found[block].update(type="named_by_archive.Thing"))
    with pytest.raises(InputError, match="may not import code"):
        evaluate_from_archive(unpacked, "fixtures/litbank")
    assert "named_by_archive" not in sys.modules


def test_an_archive_runs_no_remote_code(unpacked):
    edit_config(unpacked, lambda found: found["model"].update(kwargs={"trust_remote_code": True}))
    with pytest.raises(InputError, match="trust_remote_code"):
        load_archive(unpacked)


def test_an_archive_reads_no_environment_variable(unpacked, monkeypatch):
    monkeypatch.setenv("A_VARIABLE", "ontonotes")
    path = unpacked / "config.json"
    path.write_text(path.read_text().replace('"ontonotes"', 'std.extVar("A_VARIABLE")'))
    with pytest.raises(InputError, match="plain JSON"):
        load_archive(unpacked)


def test_a_partly_frozen_model_is_archived_in_half_precision(tmp_path):
    train("monolingual", tmp_path, ONE_EPOCH | {"model.encoder.lora": {"rank": 2}})
    with tarfile.open(tmp_path / "model.tar.gz") as archive:
        state = torch.load(archive.extractfile("weights.th"))
    kinds = {t.dtype for name, t in state.items() if "lora_" in name or "linker" in name}
    assert kinds == {torch.float16}
