import os
import shutil

import pytest
from helpers import ROOT, allennlp, train
from hypothesis import settings

from allennlp_mlcoref.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=80)
settings.load_profile("seeded")
os.chdir(ROOT)


@pytest.fixture(scope="session")
def monolingual(tmp_path_factory):
    """Trained by the real command, in a folder that holds only fixtures and configs."""
    folder = tmp_path_factory.mktemp("monolingual")
    for name in ("fixtures", "training_configs"):
        shutil.copytree(ROOT / name, folder / name)
    allennlp("train", "fixtures/configs/monolingual.jsonnet", "-s", "run", cwd=folder)
    return folder / "run"


@pytest.fixture(scope="session")
def joint(tmp_path_factory):
    train("joint", folder := tmp_path_factory.mktemp("joint"))
    return folder


@pytest.fixture
def mlcoref(capsys):
    """Runs a command and gives what it printed, or with fails=True, its error."""

    def call(*arguments, fails=False):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert status == int(fails), printed.err
        return printed.err if fails else printed.out

    return call


@pytest.fixture(scope="session")
def real_data():
    """The open corpora, for those who have them."""
    if not (ROOT / "data/litbank").exists():
        pytest.skip("no corpora in data/")
    return ROOT / "data"
