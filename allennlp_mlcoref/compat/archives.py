"""Patches that make loading an archive safe: an archive is data, never code."""

import json
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from allennlp_mlcoref.compat.imports import Extended
from allennlp_mlcoref.errors import InputError

# Evaluators and loaders are built from an archive's config long after it was loaded,
# so its dotted strings stay barred for the life of the process.
_barred: set[str] = set()


def _entries(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    yield key, value
    if isinstance(value, dict):
        for name, child in value.items():
            yield from _entries(child, name)
    elif isinstance(value, list):
        for child in value:
            yield from _entries(child, key)


def _read_config(path: str, overrides: str | dict[str, Any] = "") -> Any:
    from allennlp.common import params

    try:
        config = json.loads(Path(path).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"The archive has no config.json in plain JSON: {error}") from None
    for key, value in _entries(config):
        # Stock's components pass such options on to transformers.
        hub_kernel = key.endswith("attn_implementation") and "/" in str(value)
        if value and (key in ("trust_remote_code", "use_kernels", "cache_dir") or hub_kernel):
            raise InputError(f"The archive sets {key}; archives may not run code or write files.")
        if isinstance(value, str) and "." in value:
            _barred.add(value)
    if isinstance(overrides, str):
        overrides = params.parse_overrides(overrides)
    return params.Params(params.with_overrides(config, overrides))


def _plain_member(path: str, member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo | None:
    """tarfile's own filter lets some links through, and its errors do not name the archive."""
    name = PurePath(member.name)
    if name.anchor or ".." in name.parts or not (member.isfile() or member.isdir()):
        raise InputError(
            f"{path} is not safe to unpack: {member.name!r} is no plain file inside it"
        )
    return tarfile.data_filter(member, folder)


def _open_tar(path: str, mode: str) -> tarfile.TarFile:
    try:
        # Weights barely compress, and level 9 is the slowest way to find that out.
        archive = tarfile.open(path, mode, compresslevel=1)  # type: ignore  # noqa: SIM115
    except tarfile.ReadError as error:
        raise InputError(f"{path} is not a model archive: {error}") from None
    archive.extraction_filter = partial(_plain_member, path)
    return archive


def _archival(module: Any) -> None:
    # Stock unpacks `../` members, and runs config.json as Jsonnet over the environment.
    module.tarfile = Extended(tarfile, open=_open_tar)
    module.Params = Extended(module.Params, from_file=_read_config)


def _registrable(module: Any) -> None:
    # A dotted `type` imports any module and calls any function in it.
    stock = module.Registrable.resolve_class_name.__func__

    def resolve_class_name(cls: Any, name: str) -> Any:
        if name in _barred and name not in cls._registry[cls]:
            raise InputError(
                f"The archive names the Python object {name!r}; archives may not import code. "
                "Register the class under a name and pass its package with --include-package."
            )
        return stock(cls, name)

    module.Registrable.resolve_class_name = classmethod(resolve_class_name)


PATCHES: dict[str, Callable[[Any], None]] = {
    "allennlp.common.registrable": _registrable,
    "allennlp.models.archival": _archival,
}
