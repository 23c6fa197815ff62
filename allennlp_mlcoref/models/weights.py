"""Loading saved weights so that nothing is missing or left over in silence."""

import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from zipfile import is_zipfile

import torch
from allennlp.common.file_utils import cached_path
from allennlp.data import Vocabulary
from allennlp.models.archival import extracted_archive, get_weights_path
from torch import nn

from allennlp_mlcoref.data.fields import GENRES, SCHEMES, label_ids
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.modules.pretrained import BLUEPRINT
from allennlp_mlcoref.shipped import model_path

State = dict[str, torch.Tensor]

AUXILIARY = ("domain_head", "cross_lingual")
_DIALOGUE = "linker.scorer.priors.dialogue.weight"
_BY_LABEL = {"schemes.weight": SCHEMES, "linker.scorer.features.genre.weight": GENRES}


@contextmanager
def opened(archive: str | os.PathLike[str]) -> Iterator[str]:
    """The folder of an archive, a run or a shipped model."""
    try:
        path = cached_path(model_path(archive))
    except FileNotFoundError:
        raise InputError.at(archive, None, "no such archive or run folder") from None
    if os.path.isdir(path):
        yield path
    else:
        with extracted_archive(path) as folder:
            yield folder


def read_state(path: str | os.PathLike[str]) -> State:
    """Word embeddings stay mapped, so that their unused rows take no memory.

    The rest is copied from a mapping of its own: pages that were read stay until theirs is closed.
    """
    load = partial(torch.load, path, map_location="cpu", weights_only=True)
    try:
        if not is_zipfile(path):  # torch's old format cannot be mapped
            return load()
        tables = {name: t for name, t in load(mmap=True).items() if "word_embeddings" in name}
        return {n: tables[n] if n in tables else t.clone() for n, t in load(mmap=True).items()}
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise InputError(f"cannot read the model's weights: {error}") from None


def blueprint_in(state: State | None, encoder: str) -> torch.Tensor | None:
    if state is None:
        return None
    if (name := f"{encoder}.transformer.{BLUEPRINT}") not in state:
        raise InputError(f"The weights lack the tensor {name}.")
    return state[name]


def without_auxiliary(state: State) -> State:
    training_only = (*AUXILIARY, "encoder.transformer.model.pooler")
    return {name: value for name, value in state.items() if not name.startswith(training_only)}


def is_partly_frozen(model: Any) -> bool:
    return not all(parameter.requires_grad for parameter in model.encoder.parameters())


def in_half_precision(state: State, model: nn.Module) -> State:
    """What was trained is halved, where it fits."""
    trained = {name for name, parameter in model.named_parameters() if parameter.requires_grad}
    halves = {name: state[name].half() for name in trained & state.keys()}
    return state | {name: half for name, half in halves.items() if half.isfinite().all()}


def load_state(
    model: nn.Module, state: State, may_lack: tuple[str, ...] = (), assign: bool = False
) -> None:
    state = {name: t.float() if t.is_floating_point() else t for name, t in state.items()}
    try:
        # AllenNLP's own version of this method has no `assign`.
        missing, unexpected = nn.Module.load_state_dict(model, state, strict=False, assign=assign)
    except RuntimeError as error:
        raise InputError(f"The weights do not fit the model: {error}") from None
    missing = [n.replace(".base_layer", "") for n in missing if not any(p in n for p in may_lack)]
    if missing:
        raise InputError(f"The weights lack the tensors {', '.join(missing)}.")
    if unexpected:
        raise InputError(f"The model has no place for the tensors {', '.join(unexpected)}.")


class TrainedSource:
    """An archive that a new model starts from."""

    def __init__(self, archive: str) -> None:
        with opened(archive) as folder:
            self.state = read_state(get_weights_path(folder))
            self.vocab = Vocabulary.from_files(os.path.join(folder, "vocabulary"))

    def initialise(self, model: Any) -> None:
        """Copies the source side. New schemes, genres, LoRA and auxiliary modules start afresh."""
        state = without_auxiliary(self.state)
        own = dict(model.named_parameters())
        for name, namespace in _BY_LABEL.items():
            if name in state and name in own:
                old, new = label_ids(self.vocab, namespace), label_ids(model.vocab, namespace)
                # A new scheme starts as the source's main one, and a new genre as unknown.
                fallback = 1 if namespace == SCHEMES and old else 0
                state[name] = state[name][[0, *(old.get(label, fallback) for label in new)]]
        if _DIALOGUE not in own:
            state.pop(_DIALOGUE, None)
        fresh = (*AUXILIARY, ".pooler.", ".lora_", "schemes.", _DIALOGUE)
        load_state(model, state, may_lack=fresh)
