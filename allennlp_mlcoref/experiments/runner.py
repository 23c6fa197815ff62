"""Runs the stock commands for one row of a table, and skips what is finished."""

import json
import os
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments.configs import read_config
from allennlp_mlcoref.files import write_text

# An interrupted run has an archive too, of its best epoch so far.
FINISHED = "finished"


class Runner:
    def __init__(
        self,
        configs: Path,
        runs: Path,
        overlays: list[Path],
        *,
        gpu: str | None = None,
        translator: str | None = None,
    ) -> None:
        self.configs, self.runs, self.overlays = configs, runs, overlays
        self.gpu, self.translator = gpu, translator

    def config(self, name: str, seed: int = 1, select: str = "") -> Any:
        settings = f"{{seed:: {seed}, runs:: {json.dumps(str(self.runs))}}}"
        return read_config(self.configs / f"{name}.jsonnet", self.overlays, settings, select)

    def train(self, name: str, seed: int) -> Path:
        folder, config = self.runs / name / f"seed{seed}", self.config(name, seed)
        started = (folder / "config.json").exists()
        if started and read_config(folder / "config.json") != config:
            raise InputError(f"{folder} was made with another config; move or delete it")
        if not (folder / FINISHED).exists():
            for job in self.config(name, seed, ".translations"):
                self._translate(**job)
            if earlier := self.config(name, seed, ".after"):
                self.train(earlier, seed)
            write_text(file := folder.with_suffix(".json"), json.dumps(config, indent=2))
            self.allennlp("train", str(file), "-s", str(folder), *["--recover"] * started)
            (folder / FINISHED).touch()
        return folder

    def evaluate(self, name: str, seed: int, language: str, split: str, singletons: bool) -> Any:
        folder = self.train(name, seed)
        output = folder / f"{language}_{split}{'_singletons' * singletons}.json"
        if not output.exists():
            corpus = self.config(
                name, seed, f".corpus({language!r}, {split!r}, {json.dumps(singletons)})"
            )
            archive, device = str(folder / "model.tar.gz"), str(self.cuda_device)
            self.allennlp(
                "evaluate",
                archive,
                json.dumps(corpus),
                "--output-file",
                str(output),
                "--cuda-device",
                device,
            )
        return json.loads(output.read_text(encoding="utf-8"))

    @cached_property
    def cuda_device(self) -> int:
        import torch

        return 0 if self.gpu != "-1" and (self.gpu or torch.cuda.is_available()) else -1

    def _translate(self, path: str, language: str, output: str) -> None:
        if not Path(output).exists():
            model = ["--model", self.translator] if self.translator else []
            self._python(
                "allennlp_mlcoref.cli", "translate", path, "--to", language, "-o", output, *model
            )

    def allennlp(self, *arguments: str) -> None:
        self._python("allennlp_mlcoref", *arguments, "--include-package", "allennlp_mlcoref")

    def _python(self, module: str, *arguments: str) -> None:
        """A process of its own gives all memory back. Its output goes to stderr."""
        environment = os.environ | ({"CUDA_VISIBLE_DEVICES": self.gpu} if self.gpu else {})
        command = [sys.executable, "-m", module, *arguments]
        if subprocess.run(command, env=environment, stdout=2).returncode:
            raise InputError(f"`{' '.join(arguments[:2])}` failed; its own message is above")
