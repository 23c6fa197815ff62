"""A model as a folder that needs nothing else."""

import tempfile
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.models import Model, load_archive


def write_run(model: Model, config: Params, folder: Path) -> None:
    """The folder loads as an archive does."""
    model.vocab.save_to_files(str(folder / "vocabulary"))
    config.to_file(folder / "config.json")
    Meta.new().to_file(folder / META_NAME)
    torch.save(model.state_dict(), folder / "best.th")


def export(source: str, folder: Path) -> None:
    import allennlp_mlcoref.plugin  # noqa: F401

    archive = load_archive(source)
    archive.model.encoder.transformer.leave_nothing_out()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial", dir=folder) as scratch:
        write_run(archive.model, archive.config, Path(scratch))
        # Without its config a folder is no model, so that comes last.
        for path in sorted(Path(scratch).iterdir(), key=lambda path: path.name == "config.json"):
            path.rename(folder / path.name)
