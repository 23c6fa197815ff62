"""A transformers encoder whose saved state is enough to build it again."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from torch import nn
lazy from huggingface_hub import hf_hub_download
lazy from transformers import AutoConfig, AutoModel
lazy from transformers.initialization import no_init_weights
lazy from transformers.utils import logging

from allennlp_mlcoref.data.subwords import Vocabulary, pretrained_vocabulary
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.modules.lora import Lora

FORMAT_VERSION = 1
BLUEPRINT = "_extra_state"


def _unpack(blueprint: torch.Tensor) -> dict[str, Any]:
    found = json.loads(zlib.decompress(blueprint.cpu().numpy().tobytes()))
    if found["format"] > FORMAT_VERSION:
        raise InputError("This archive was written by a newer allennlp_mlcoref; please upgrade.")
    return found


def _revision(name: str) -> str | None:
    """The commit of a hub model. A folder has none."""
    return None if Path(name).is_dir() else Path(hf_hub_download(name, "config.json")).parent.name


@contextmanager
def _quietly() -> Iterator[None]:
    """transformers lists every unused tensor of a checkpoint, and we use only the encoder's."""

    def without_bar(make: Any, args: Any, options: Any) -> Any:
        return make(*args, **options | {"disable": True})

    level, hook = logging.get_verbosity(), logging.set_tqdm_hook(without_bar)
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        logging.set_tqdm_hook(hook)


class PretrainedTransformer(nn.Module):
    """Its state holds a blueprint (config and tokenizer) beside the weights.

    Frozen weights of a hub model are left out of the state, and named by revision instead.
    """

    def __init__(
        self,
        name: str,
        *,
        blueprint: torch.Tensor | None,
        layers: int | None,
        frozen_layers: int | None,
        lora: Lora | None,
        dropout: float | None,
        pooler: bool,
    ) -> None:
        super().__init__()
        if blueprint is None:
            try:
                revision = _revision(name)
                config = AutoConfig.from_pretrained(
                    name, revision=revision, trust_remote_code=False
                )
            except (OSError, ValueError) as error:
                raise InputError(f"cannot load the encoder {name!r}: {error}") from None
            self.name, self.revision = name, revision
            self.vocabulary = pretrained_vocabulary(name)
            download = True
        else:
            saved = _unpack(blueprint)
            # These keys can make transformers fetch and run code.
            unsafe = re.compile("_implementation|auto_map|quantization_config|kernel(s|_config)")
            config = AutoConfig.for_model(
                **{k: v for k, v in saved["config"].items() if not unsafe.search(k)}
            )
            self.name, self.revision = saved["name"], saved["revision"]
            self.vocabulary = Vocabulary(**saved["vocabulary"])
            download = bool(saved["left_out"])
        if layers is not None:
            if not 0 < layers <= config.num_hidden_layers:
                raise ConfigurationError(f"layers must be 1 to {config.num_hidden_layers}.")
            config.num_hidden_layers = layers
        if dropout is not None:
            config.update(
                {k: dropout for k in config.to_dict() if re.search("dropout(_prob)?$", k)}
            )
        self.model = self._build(config, download)
        if pooler and getattr(self.model, "pooler", None) is None:
            raise ConfigurationError(f"{name} has no pooler; give the domain head tokens.")
        if not pooler and hasattr(self.model, "pooler"):
            self.model.pooler = None
        self._freeze(frozen_layers, lora)
        self._left_out = self._frozen() if download and self.revision else set()
        self._packed: torch.Tensor | None = None
        self.register_state_dict_post_hook(PretrainedTransformer._after_saving)
        self.register_load_state_dict_pre_hook(PretrainedTransformer._before_loading)

    def _build(self, config: Any, download: bool) -> Any:
        options = {"dtype": torch.float32, "trust_remote_code": False}
        if not download:
            with no_init_weights():
                return AutoModel.from_config(config, **options)
        try:
            with _quietly():
                model, report = AutoModel.from_pretrained(
                    self.name,
                    revision=self.revision,
                    config=config,
                    output_loading_info=True,
                    **options,
                )
        except OSError as error:
            raise InputError(
                f"cannot get the encoder {self.name!r}, which is downloaded on first use: {error}"
            ) from None
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise InputError(f"the encoder {self.name!r} lacks the tensors {missing}")
        return model.train()

    def _freeze(self, frozen_layers: int | None, lora: Lora | None) -> None:
        count = self.model.config.num_hidden_layers
        if frozen_layers is None and lora is None:
            return
        if not 0 <= (frozen_layers or 0) <= count - bool(lora):
            raise ConfigurationError(f"frozen_layers must be 0 to {count - bool(lora)}.")
        stack = next(m for m in self.model.modules() if isinstance(m, nn.ModuleList))
        trained = stack[frozen_layers or 0 :]
        if lora:
            lora.add_to(self.model, trained)
        else:
            self.model.requires_grad_(False)
            trained.requires_grad_(True)
        if getattr(self.model, "pooler", None):
            self.model.pooler.requires_grad_(True)

    def _saved_names(self) -> dict[str, str]:
        """peft renames the layers it wraps; saved states keep the names of transformers."""
        return {
            f"model.{n}": f"model.{n.replace('.base_layer', '')}" for n in self.model.state_dict()
        }

    def _frozen(self) -> set[str]:
        names = self._saved_names()
        return {names[name] for name, p in self.named_parameters() if not p.requires_grad}

    def merge_lora(self) -> None:
        for name, module in list(self.model.named_modules()):
            if hasattr(module, "lora_A"):
                module.merge()
                self.model.set_submodule(name, module.base_layer)
                self.leave_nothing_out()

    def leave_nothing_out(self) -> None:
        self._left_out, self._packed = set(), None

    def get_extra_state(self) -> torch.Tensor:
        if self._packed is None:
            blueprint = {
                "format": FORMAT_VERSION,
                "name": self.name,
                "revision": self.revision,
                "left_out": sorted(self._left_out),
                "config": json.loads(self.model.config.to_json_string(use_diff=False)),
                "vocabulary": asdict(self.vocabulary),
            }
            packed = bytearray(zlib.compress(json.dumps(blueprint).encode()))
            self._packed = torch.frombuffer(packed, dtype=torch.uint8)
        return self._packed

    def set_extra_state(self, state: torch.Tensor) -> None:
        """Nothing to do: the constructor and `_before_loading` have read the blueprint."""

    def _after_saving(self, state: dict[str, Any], prefix: str, _: Any) -> None:
        for name, saved in self._saved_names().items():
            tensor = state.pop(prefix + name)
            if saved not in self._left_out:
                state[prefix + saved] = tensor

    def _before_loading(self, state: dict[str, Any], prefix: str, *_: Any) -> None:
        blueprint = state.get(prefix + BLUEPRINT)
        left_out = set() if blueprint is None else set(_unpack(blueprint)["left_out"])
        own = self.model.state_dict(prefix="model.")
        for name, saved in self._saved_names().items():
            if prefix + saved in state:
                state[prefix + name] = state.pop(prefix + saved)
            elif saved in left_out:
                state[prefix + name] = own[name]
        self._left_out, self._packed = self._left_out & left_out, None
