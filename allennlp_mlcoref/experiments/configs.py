"""Evaluating Jsonnet configs, with overlays."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import _jsonnet

from allennlp_mlcoref.errors import InputError


def read_config(
    path: str | Path, overlays: Sequence[Path] = (), settings: str = "{}", select: str = ""
) -> Any:
    """The config plus each overlay plus `settings`; or what `select` picks from that."""
    imports = [f"(import {json.dumps(str(Path(file).absolute()))})" for file in (path, *overlays)]
    program = f"({' + '.join([*imports, settings])}){select}"
    variables = {k: v for k, v in os.environ.items() if (k + v).isprintable()}
    try:
        return json.loads(_jsonnet.evaluate_snippet("config", program, ext_vars=variables))
    except RuntimeError as error:
        raise InputError.at(path, None, str(error).strip()) from None
