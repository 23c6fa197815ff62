"""The thesis's figures, from the logs of training runs."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.files import read_lines, replacing

STEP_LOG = "steps.jsonl"
POINTS = 60
LOSSES = {
    "coref_loss": "Coreference loss",
    "domain_loss": "Domain loss",
    "cross_lingual_loss": "Cross-lingual loss",
}


@dataclass
class Run:
    name: str
    steps: list[dict[str, Any]]
    f1: dict[str, dict[int, float]]
    """Per language, by the step at which an epoch ended."""

    def stretches(self, key: str) -> list[list[dict[str, Any]]]:
        """The steps that logged `key`, in even groups. Single steps are too noisy to read."""
        steps = [step for step in self.steps if key in step]
        size = max(len(steps) // POINTS, min(8, len(steps) // 4), 1)
        return [steps[start : start + size] for start in range(0, len(steps), size)]


def read_run(folder: Path, name: str) -> Run:
    if not (folder / STEP_LOG).exists():
        raise InputError.at(folder, None, f"it has neither a run's {STEP_LOG} nor records")
    # --recover repeats the steps since the last checkpoint, and a kill may tear the last line.
    lines = [
        line for line in read_lines(folder / STEP_LOG) if line.count("{") == line.count("}") > 0
    ]
    steps = {step["step"]: step for step in map(json.loads, lines)}
    f1: dict[str, dict[int, float]] = {}
    for epoch, end in {step["epoch"]: number for number, step in sorted(steps.items())}.items():
        if (file := folder / f"metrics_epoch_{epoch}.json").exists():
            for key, value in json.loads(file.read_text(encoding="utf-8")).items():
                language = key.removeprefix("validation_").removesuffix("_coref_f1")
                if key == f"validation_{language}_coref_f1" and language != "mean":
                    f1.setdefault(language, {})[end] = 100 * value
    return Run(name, [steps[number] for number in sorted(steps)], f1)


def _figure(rows: int, columns: int) -> tuple[Any, Any]:
    figure = Figure(figsize=(1 + 4.5 * columns, 0.4 + 3.2 * rows), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False)
    for panel in axes.flat:
        panel.set_xlabel("Training step")
        panel.grid(alpha=0.3)
    return figure, axes


def _f1(runs: list[Run]) -> Any:
    if not (languages := sorted({language for run in runs for language in run.f1})):
        return None
    figure, axes = _figure(1, len(languages))
    for language, panel in zip(languages, axes[0]):
        for n, run in enumerate(runs):
            if points := run.f1.get(language):
                panel.plot(
                    list(points), list(points.values()), f"C{n % 10}o-", ms=3, label=run.name
                )
        panel.set(title=f"Validation F1, {language}", ylabel="CoNLL F1")
        panel.legend()
    return figure


def _losses(runs: list[Run]) -> Any:
    if not (keys := [key for key in LOSSES if any(run.stretches(key) for run in runs)]):
        return None
    figure, axes = _figure(1, len(keys))
    for key, panel in zip(keys, axes[0]):
        for n, run in enumerate(runs):
            if groups := run.stretches(key):
                means = [np.mean([step[key] for step in group]) for group in groups]
                panel.plot([g[-1]["step"] for g in groups], means, f"C{n % 10}", label=run.name)
        # The first steps, or a summed loss beside a mean, would flatten all else.
        panel.set(title=LOSSES[key], yscale="log")
        panel.legend()
    return figure


def _classified(runs: list[Run]) -> Any:
    if not (runs := [run for run in runs if run.stretches("classified")]):
        return None
    rows = [
        row for run in runs for step in run.steps for row in step.get("classified", {}).values()
    ]
    languages = sorted({language for row in rows for language in row})
    figure, axes = _figure(len(runs), len(languages))
    for run, panels in zip(runs, axes):
        for truth, panel in zip(languages, panels):
            ends, shares = [], []
            for group in run.stretches("classified"):
                own = [step["classified"].get(truth, {}) for step in group]
                counts = np.array([sum(row.get(answer, 0) for row in own) for answer in languages])
                if counts.any():
                    ends.append(group[-1]["step"])
                    shares.append(100 * counts / counts.sum())
            if ends:
                panel.stackplot(ends, np.transpose(shares), labels=[f"as {a}" for a in languages])
                panel.legend(loc="lower right")
            panel.set(title=f"{run.name}: {truth} classified", ylabel="% of inputs", ylim=(0, 100))
            panel.margins(x=0)
    return figure


def draw(folders: list[Path], output: Path) -> list[Path]:
    folders = [folder.resolve() for folder in folders]
    root = os.path.commonpath([folder.parent for folder in folders])
    runs = [read_run(folder, folder.relative_to(root).as_posix()) for folder in folders]
    paths = []
    for name, make in (("f1", _f1), ("losses", _losses), ("classified", _classified)):
        if figure := make(runs):
            paths.append(output / f"{name}.png")
            with replacing(paths[-1]) as scratch:
                figure.savefig(scratch, format="png", dpi=110)
    return paths
