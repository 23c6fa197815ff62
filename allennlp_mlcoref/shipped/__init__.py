"""The trained model that comes with the package."""

from os import PathLike, fspath
from os.path import exists
from pathlib import Path

from allennlp_mlcoref.errors import InputError


def model_path(model: str | PathLike[str] | None = None) -> str:
    """The archive of a shipped model, by its name. A path or URL stands for itself."""
    shipped = {p.name.removesuffix(".tar.gz"): p for p in Path(__file__).parent.glob("*.tar.gz")}
    name = "default" if model is None else fspath(model)
    if name in shipped and not isinstance(model, PathLike):
        return str(shipped[name])
    if not exists(name) and "://" not in name:
        cause = f"no such archive or run folder, and no shipped model ({', '.join(shipped)})"
        raise InputError.at(name, None, cause)
    return name
