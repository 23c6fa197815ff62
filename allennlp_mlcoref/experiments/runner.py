"""Runs the stock commands for one row of a table, skips what is finished, and keeps a record."""

import json
import os
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import torch

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments import records
from allennlp_mlcoref.experiments.configs import read_config
from allennlp_mlcoref.experiments.records import Record, evaluation_name, read_json
from allennlp_mlcoref.files import write_text
lazy from allennlp_mlcoref.data.readers import ParallelReader
lazy from allennlp_mlcoref.experiments.pairs import count_pairs, load_model, predict_pairs

# An interrupted run has an archive too, of its best epoch so far.
FINISHED = "finished"
MEASURED = "measured"


class Runner:
    def __init__(
        self,
        configs: Path,
        runs: Path,
        overlays: list[Path],
        *,
        results: Path | None = None,
        gpu: str | None = None,
        translator: str | None = None,
    ) -> None:
        self.configs, self.runs, self.overlays = configs, runs, overlays
        self.results = results or runs / "results"
        self.gpu, self.translator = gpu, translator

    def config(self, name: str, seed: int = 1, select: str = "") -> Any:
        settings = f"{{seed:: {seed}, runs:: {json.dumps(str(self.runs))}}}"
        return read_config(self.configs / f"{name}.jsonnet", self.overlays, settings, select)

    def train(self, name: str, seed: int) -> Path:
        folder, config = self.runs / name / f"seed{seed}", self.config(name, seed)
        started = (folder / "config.json").exists()
        if started and read_config(folder / "config.json") != config:
            raise InputError(f"{folder} was made with another config; move or delete it")
        if not folder.exists() and (twin := self._finished_with(config)):
            folder.parent.mkdir(parents=True, exist_ok=True)
            folder.symlink_to(os.path.relpath(twin, folder.parent))
        if not (folder / FINISHED).exists():
            for job in self.config(name, seed, ".translations"):
                self._translate(**job)
            if earlier := self.config(name, seed, ".after"):
                self.train(earlier, seed)
            origin = records.provenance(self.configs)
            write_text(file := folder.with_suffix(".json"), json.dumps(config, indent=2))
            self.allennlp("train", str(file), "-s", str(folder), *["--recover"] * started)
            write_text(folder / MEASURED / "origin.json", json.dumps(origin))
            (folder / FINISHED).touch()
        return folder

    def _finished_with(self, config: Any) -> Path | None:
        """With the stand-ins, both papers have the same baseline."""
        folders = (file.parent for file in sorted(self.runs.glob(f"*/*/seed*/{FINISHED}")))
        return next((f for f in folders if read_config(f / "config.json") == config), None)

    def evaluate(
        self,
        name: str,
        seed: int,
        language: str,
        split: str,
        singletons: bool,
        predicted: bool = False,
    ) -> Any:
        """`singletons` is about the key. With `predicted`, the model gives them too."""
        folder = self.train(name, seed)
        label = evaluation_name(language, split, singletons, predicted)
        if not (folder / MEASURED / f"{label}.json").exists():
            corpus = self.config(
                name, seed, f".corpus({language!r}, {split!r}, {json.dumps(singletons)})"
            )
            metrics, predictions = folder / f"{label}.json", folder / f"{label}.jsonl"
            self.allennlp(
                "evaluate",
                str(folder / "model.tar.gz"),
                json.dumps(corpus),
                f"--output-file={metrics}",
                f"--predictions-output-file={predictions}",
                f"--cuda-device={self.cuda_device}",
                *['--overrides={"model.singletons": true}'] * predicted,
            )
            own = {k: v for k, v in read_json(metrics).items() if not k.startswith(f"{language}_")}
            measured = {"metrics": own, "counts": records.counts_by_document(corpus, predictions)}
            write_text(folder / MEASURED / f"{label}.json", json.dumps(measured))
        return self.record(name, seed)[label]["metrics"]

    def count_pairs(self, name: str, seed: int) -> None:
        """Section 4.1 of the paper, on English dev data and its copy."""
        folder = self.train(name, seed)
        if not (output := folder / MEASURED / "pairs.json").exists():
            corpus = self.config(name, seed, ".corpus('en', 'dev', false)")
            path, model = corpus.pop("path"), load_model(str(folder / "model.tar.gz"))
            documents = ParallelReader(target="copy", **corpus).documents(path)
            pairs = [pair for document in documents for pair in predict_pairs(model, document)]
            write_text(output, json.dumps(count_pairs(pairs)))
        self.record(name, seed)

    def record(self, name: str, seed: int) -> Record:
        """Writes the record of a finished run, with all that has been measured on it."""
        folder = self.runs / name / f"seed{seed}"
        metrics = read_json(folder / "metrics.json")
        last = ("_domain_accuracy", "_loss", "_best_score")
        record = {
            "name": name,
            "seed": seed,
            "time": metrics["training_duration"],
            "config": self.config(name, seed),
            "best_epoch": metrics["best_epoch"] + 1,
            "last_epoch": {
                k: v for k, v in metrics.items() if k.endswith(last) and "best_v" not in k
            },
            **{file.stem: read_json(file) for file in sorted(folder.glob(f"{MEASURED}/*.json"))},
        }
        records.write_record(records.record_path(self.results, name, seed), record)
        return record

    @cached_property
    def cuda_device(self) -> int:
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
