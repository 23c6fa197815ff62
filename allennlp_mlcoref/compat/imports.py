"""What `import` gives inside AllenNLP, and only there."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

# AllenNLP imports these at start-up for features that coreference does not use, or rarely.
DEFERRED = {
    "cached_path",
    "h5py",
    "lmdb",
    "nltk",
    "scipy",
    "sklearn",
    "tensorboardX",
    "torchvision",
}


class Deferred:
    """A name in a library that is imported when the name is first called."""

    def __init__(self, module: str, *attributes: str) -> None:
        self._module, self._attributes = module, attributes

    def __getattr__(self, name: str) -> Deferred:
        if name.startswith("_"):
            raise AttributeError(name)
        return Deferred(self._module, *self._attributes, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return resolve_name(".".join([self._module, *self._attributes]))(*args, **kwargs)


class Extended:
    """A module with the names that it has since dropped."""

    def __init__(self, module: Any, **dropped: Any) -> None:
        self._module = module
        vars(self).update(dropped)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


def _removed(*args: Any, **kwargs: Any) -> None:
    raise RuntimeError("`allennlp push-to-hf` needs an API that huggingface_hub has removed.")


def _adamw() -> type:
    import torch

    class AdamW(torch.optim.AdamW):
        def __init__(self, *args: Any, correct_bias: bool = True, **kwargs: Any) -> None:
            if not correct_bias:
                raise ValueError("correct_bias: false left transformers along with its AdamW.")
            super().__init__(*args, **kwargs)

    return AdamW


def allennlp_import(
    name: str, scope: Any = None, local: Any = None, fromlist: Sequence[str] = (), level: int = 0
) -> Any:
    library = name.partition(".")[0]
    if level == 0 and library in DEFERRED:
        return Deferred(name if fromlist else library)
    module = __import__(name, scope, local, fromlist, level)
    importer = (scope or {}).get("__name__"), name
    # Every command imports push_to_hf, which asks for two removed classes.
    if importer == ("allennlp.common.push_to_hf", "huggingface_hub"):
        return Extended(module, HfFolder=_removed, Repository=_removed)
    # `huggingface_adamw` subclasses the removed transformers.AdamW.
    if importer == ("allennlp.training.optimizers", "transformers"):
        return Extended(module, AdamW=_adamw())
    return module
