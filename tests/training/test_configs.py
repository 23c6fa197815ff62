"""Every shipped config takes a step, on fixtures and the tiny encoder."""

import json
import shutil
import subprocess

import pytest
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from in_process import CONFIGS, STAND_INS, TINY, InProcess, cells

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.data.loader import read_corpora
from allennlp_mlcoref.data.readers import CorpusReader
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments.configs import read_config
from allennlp_mlcoref.experiments.tables import make_table

NAMES = sorted(
    p.relative_to(CONFIGS).with_suffix("").as_posix() for p in CONFIGS.rglob("*.jsonnet")
)


@pytest.fixture(scope="module")
def runners(tmp_path_factory):
    overlays = {"published": [TINY], "stand-ins": [STAND_INS, TINY]}
    return {k: InProcess(tmp_path_factory.mktemp("runs"), v) for k, v in overlays.items()}


@pytest.mark.parametrize(
    "name, setting",
    [(name, "published") for name in NAMES]
    + [(name, "stand-ins") for name in NAMES if name.startswith(("thesis", "paper"))],
)
def test_a_training_step(runners, name, setting, tmp_path):
    runner = runners[setting]
    config = runner.config(name)
    assert '"data/' not in json.dumps(config)
    if "/" in name:
        for job in runner.config(name, select=".translations"):
            runner._translate(**job)
        if earlier := runner.config(name, select=".after"):
            runner.train(earlier, 1)
    for key in ("random_seed", "numpy_seed", "pytorch_seed", "evaluation"):
        del config[key]
    config["trainer"]["callbacks"] = []
    trainer = TrainModel.from_params(
        Params(config), serialization_dir=str(tmp_path), local_rank=0
    ).trainer
    before = trainer.model.mention_scorer.from_words.weight.clone()
    metrics = trainer._train_epoch(0)
    assert not trainer.model.mention_scorer.from_words.weight.equal(before)
    assert ("domain_loss" in metrics) == ("domain" in name or "examples" in name)
    assert ("cross_lingual_loss" in metrics) == ("english_" in name or name == "paper/spanbert_de")


def test_the_published_settings():
    thesis, paper = (
        read_config(CONFIGS / f"{n}.jsonnet") for n in ("thesis/domain_best", "paper/english_nl")
    )
    assert thesis["model"]["domain_head"] == {
        "inputs": "tokens",
        "reduction": "mean",
        "reversal": 1,
        "weight": 0.1,
    }
    for config, expected in ((thesis, (30, [1000], 20)), (paper, (11, [3000], 24))):
        window, model = config["data_loader"]["window"], config["model"]
        assert (
            window["max_segments"],
            model["pair_scorer"]["hidden_sizes"],
            config["trainer"]["num_epochs"],
        ) == expected
        assert (model["window"], model["precision"], model["singletons"]) == (None, "fp32", False)
    assert paper["model"]["start_from"] == "runs/paper/english/seed1/model.tar.gz"


def test_the_stand_ins_have_equal_updates_and_the_fast_precision():
    updates = {}
    for name in (n for n in NAMES if n.startswith(("thesis", "paper"))):
        config = read_config(CONFIGS / f"{name}.jsonnet", [STAND_INS])
        updates[name] = config["data_loader"]["batches_per_epoch"] * config["trainer"]["num_epochs"]
        assert config["model"]["precision"] == "auto"
    assert updates.pop("thesis/xlmr_nl_same_exposure") == 176
    assert set(updates.values()) == {800}


def test_unlabelled_dutch_brings_no_labels(runners):
    config = runners["stand-ins"].config("thesis/domain_unlabelled_dutch")
    corpora = read_corpora(CorpusReader(), config["train_data_path"])
    assert {d.clusters for d in corpora["nl"]} == {None} and all(d.clusters for d in corpora["en"])
    assert list(config["validation_data_path"]) == ["en"]


def test_every_table_has_its_configs_and_a_make_target():
    tables = read_config(CONFIGS / "lib/tables.libsonnet")
    assert {row["config"] for table in tables.values() for row in table["rows"]} <= set(NAMES)
    planned = subprocess.check_output(
        ["make", "-n", "-o", "install", *tables, "SEEDS=1 2"], text=True
    )
    assert all(f"mlcoref table {name} " in planned for name in tables) and "--seeds 1 2" in planned


def test_ontonotes_is_found_in_its_own_layout(tmp_path, monkeypatch):
    for split in ("train", "development"):
        folder = tmp_path / f"data/ontonotes/v4/data/{split}/data/english/annotations"
        shutil.copytree("fixtures/ontonotes/" + ("bc" if split == "train" else "nw"), folder)
    config = read_config(CONFIGS / "thesis/xlmr_en.jsonnet")
    monkeypatch.chdir(tmp_path)
    genres = [
        read_corpus(config[f"{k}_data_path"]["en"]["path"])[0].genre
        for k in ("train", "validation")
    ]
    assert genres == ["bc", "nw"]


def test_a_table_trains_evaluates_skips_and_resumes(tmp_path):
    runner = InProcess(tmp_path, [TINY])
    table = make_table(runner, "thesis-table-8", ["joint_full"], None)
    folder = tmp_path / "thesis/joint_full/seed1"
    f1 = json.loads((folder / "nl_dev.json").read_text())["coref_f1"]
    assert cells(table)[3] == ["joint_full", "nl", f"{100 * f1:.2f}", "63.82"]
    assert make_table(runner, "thesis-table-8", ["joint_full"], None) == table
    (folder / "finished").unlink()
    runner.train("thesis/joint_full", 1)
    assert runner.calls == ["train", "evaluate", "evaluate", "train --recover"]
    with pytest.raises(InputError, match="another config"):
        InProcess(tmp_path, [STAND_INS, TINY]).train("thesis/joint_full", 1)


def test_the_papers_table(tmp_path):
    table = make_table(
        InProcess(tmp_path, [TINY]), "paper-table-1", ["english", "control", "english_nl"], None
    )
    header, _, english, control, dutch = cells(table)
    mean, gain = header.index("Mean"), header.index("Gain")
    assert float(dutch[gain]) == pytest.approx(float(dutch[mean]) - float(english[mean]), abs=0.02)
    assert float(dutch[gain + 2]) == pytest.approx(
        float(dutch[mean]) - float(control[mean]), abs=0.02
    )
    assert 0 < float(dutch[gain + 1]) <= 1 and dutch[-1] == "75.16"


def test_the_table_command_runs_real_processes(tmp_path, mlcoref):
    table = mlcoref(
        "table", "thesis-table-1", "--rows", "xlmr_en", "--overlay", TINY, "--runs", tmp_path
    )
    assert cells(table)[2][::3] == ["xlmr_en", "72.90"]
    assert (tmp_path / "thesis/xlmr_en/seed1/model.tar.gz").exists()


def test_stats_prints_table_6(mlcoref):
    header, _, train, _ = cells(mlcoref("stats", "fixtures/configs/joint.jsonnet"))
    words = [
        sum(len(d.words) for d in read_corpus(f"fixtures/{c}")) for c in ("ontonotes", "sonar")
    ]
    assert train[:5] == ["train", "7", "4 (57.1%)", "3 (42.9%)", str(sum(words))]
    assert cells(mlcoref("stats", "fixtures/configs/adversarial.jsonnet"))[2][2] == "3 (50.0%)"
