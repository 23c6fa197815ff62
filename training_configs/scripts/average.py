"""Archives the mean weights of runs that started from the same model, with the first's config."""

import argparse
import shutil
import tempfile
from pathlib import Path

import torch

import allennlp_mlcoref.plugin  # noqa: F401
from allennlp_mlcoref.models.weights import read_state


def average(runs: list[Path], archive: Path) -> None:
    from allennlp.models.archival import archive_model

    states = [read_state(run / "best.th") for run in runs]
    mean = {
        name: (sum(state[name].float() for state in states) / len(states)).to(first.dtype)
        for name, first in states[0].items()
        if first.is_floating_point()
    }
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(runs[0] / "vocabulary", Path(folder, "vocabulary"))
        for name in ("config.json", "meta.json"):
            shutil.copy(runs[0] / name, folder)
        torch.save(states[0] | mean, Path(folder, "best.th"))
        archive_model(folder, archive_path=str(archive))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="run folders")
    parser.add_argument("-o", "--output", type=Path, required=True, help="such as model.tar.gz")
    options = parser.parse_args()
    average(options.runs, options.output)
