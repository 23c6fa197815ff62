"""One test for each patch to AllenNLP. Those for archives are in training/test_archives.py."""

import shutil
import warnings
import zipfile

import pytest
import torch
from allennlp.common import Params, cached_transformers
from allennlp.common.file_utils import cached_path
from allennlp.models import load_archive
from allennlp.training.optimizers import Optimizer
from helpers import ROOT, allennlp, run, train

from allennlp_mlcoref.compat import INSTALL
from allennlp_mlcoref.compat.start_up import is_short_allennlp_command


def test_the_hook_costs_other_programs_nothing():
    code = (
        "import sys; print(sorted(m for m in sys.modules if m.startswith(('allennlp', 'torch'))))"
    )
    assert run("python", "-c", code).stdout == (
        "['allennlp_mlcoref', 'allennlp_mlcoref.compat', 'allennlp_mlcoref.compat.hook']\n"
    )


def test_commands_import_and_other_libraries_are_left_as_they_are():
    code = """
import sys, allennlp.commands, allennlp.common.plugins, transformers, huggingface_hub
allennlp.common.plugins.import_plugins()
assert "allennlp_models.coref" in sys.modules and "allennlp_models.rc" not in sys.modules
assert not {"torchvision", "nltk", "h5py", "lmdb", "cached_path"} & sys.modules.keys()
print(hasattr(transformers, "AdamW"), hasattr(huggingface_hub, "HfFolder"))
"""
    assert run("python", "-c", code).stdout == "False False\n"


def test_a_deferred_library_is_imported_on_use():
    with pytest.raises(Exception, match="did you mean 'adamw'"):
        Optimizer.by_name("adamww")


def test_local_files_bypass_cached_path_and_the_rest_reaches_it():
    assert cached_path(ROOT / "setup.cfg") == str(ROOT / "setup.cfg")
    with pytest.raises(FileNotFoundError):
        cached_path("no such file")


def test_only_short_commands_change_the_garbage_collector(monkeypatch):
    for arguments, short in (
        ("bin/allennlp predict", True),
        ("-m allennlp train", False),
        ("app.py", False),
    ):
        monkeypatch.setattr("sys.orig_argv", ["python", *arguments.split()])
        monkeypatch.setattr("sys.argv", arguments.split())
        assert is_short_allennlp_command() == short


def test_huggingface_adamw():
    parameters = [("p", torch.nn.Parameter(torch.ones(1)))]
    optimizer = Optimizer.from_params(
        Params({"type": "huggingface_adamw"}), model_parameters=parameters
    )
    assert isinstance(optimizer, torch.optim.AdamW) and optimizer.defaults["weight_decay"] == 0


def test_stock_tokenizers_get_the_dropped_methods():
    tokenizer = cached_transformers.get_tokenizer("fixtures/encoder", add_special_tokens=False)
    assert tokenizer.encode_plus("She")["input_ids"] == tokenizer.encode("She")
    assert tokenizer.build_inputs_with_special_tokens([7, 8]) == [0, 7, 8, 2]
    assert not hasattr(type(tokenizer), "build_inputs_with_special_tokens")


def test_stock_has_plain_metrics_no_amp_warning_and_misses_no_tensor(tmp_path):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", message=".*amp.autocast")
        train("stock", tmp_path, {"trainer.num_epochs": 1})
    assert (
        torch.load(tmp_path / "training_state_e1_b0.th", weights_only=True)["epochs_completed"] == 1
    )
    torch.save({}, tmp_path / "best.th")
    with pytest.raises(RuntimeError, match="_mention_scorer"):
        load_archive(tmp_path)


def test_a_broken_corpus_gives_no_traceback(monolingual, tmp_path):
    (tmp_path / "x.conll").write_text("#begin document (x)\nx 0 0 word (1\n#end document\n")
    done = allennlp("evaluate", monolingual, tmp_path / "x.conll", check=False)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.endswith("x.conll, line 2: the mention '(1' is never closed\n")


def test_a_command_that_loads_a_model_ends_in_silence(monolingual):
    done = run("mlcoref", "resolve", "--model", monolingual, input="She left.")
    assert (done.stdout.strip(), done.stderr) == ("She left.", "")


def test_a_wheel_ships_the_hook_and_names_the_missing_step(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "allennlp_mlcoref", source / "allennlp_mlcoref")
    for name in ("setup.cfg", "setup.py", "pyproject.toml", "README.md", "allennlp_mlcoref.start"):
        shutil.copy(ROOT / name, source)
    run("pip", "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {"allennlp_mlcoref.start", "allennlp_mlcoref/corpora/split_lists/gum/dev.txt"} < set(
            wheel.namelist()
        )
        wheel.extractall(site := tmp_path / "site")
    # -S leaves out this environment's packages, and with them AllenNLP.
    done = run("python", "-S", "-m", "allennlp_mlcoref", "train", cwd=site, check=False)
    assert (
        done.returncode == 1
        and done.stderr == f"error: allennlp is not installed. Run: {INSTALL}\n"
    )
