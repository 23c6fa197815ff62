"""Patches AllenNLP's modules as they are imported. Runs at every start-up, so it stays light."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

PACKAGES = ("allennlp", "allennlp_models")


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name.partition(".")[0] not in PACKAGES:
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        from allennlp_mlcoref.compat.loader import PatchingLoader

        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = PatchingLoader(name, spec.loader.path)
        return spec


def install() -> None:
    if _Finder in sys.meta_path:
        return
    sys.meta_path.insert(0, _Finder)
    if "allennlp" in sys.modules:
        from allennlp_mlcoref.compat.loader import PATCHES

        for name in PATCHES.keys() & sys.modules.keys():
            PATCHES[name](sys.modules[name])
