"""Runs one AllenNLP module with its own view of other libraries, then patches it."""

import builtins
from importlib.machinery import SourceFileLoader
from types import ModuleType

from allennlp_mlcoref.compat import archives, imports, libraries, start_up

PATCHES = libraries.PATCHES | archives.PATCHES


class PatchingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "allennlp" and start_up.is_short_allennlp_command():
            start_up.collect_rarely()
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": imports.allennlp_import}
        super().exec_module(module)
        if patch := PATCHES.get(module.__name__):
            patch(module)
