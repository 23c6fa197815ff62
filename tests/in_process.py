"""A table runner for the tests."""

import shutil

import pytest
from helpers import ROOT, logging_restored

from allennlp_mlcoref.experiments.runner import Runner

CONFIGS = ROOT / "training_configs"
STAND_INS, TINY = CONFIGS / "lib/stand_ins.libsonnet", ROOT / "fixtures/configs/tiny.libsonnet"


class InProcess(Runner):
    """Saves the start-up of a process for each command."""

    def __init__(self, runs, overlays):
        super().__init__(CONFIGS, runs, overlays, gpu="-1")
        self.calls = []

    def allennlp(self, *arguments):
        from allennlp.commands import parse_args

        self.calls.append(arguments[0] + " --recover" * ("--recover" in arguments))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("sys.argv", ["allennlp", *arguments])
            options = parse_args()[1]
        with logging_restored():
            options.func(options)

    def _translate(self, path, language, output):
        self.calls.append("translate")
        (self.runs / "translations").mkdir(parents=True, exist_ok=True)
        shutil.copy("fixtures/parallel.en-nl.jsonl", output)


def cells(table):
    return [
        [c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines() if "|" in line
    ]
