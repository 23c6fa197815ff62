"""Ships the .start hook, which setup.cfg alone leaves out of editable installs."""

import os

from setuptools import setup
from setuptools.command.build_py import build_py

HOOK = "allennlp_mlcoref.start"


class BuildWithHook(build_py):
    def run(self) -> None:
        super().run()
        install = self.get_finalized_command("install")
        folder = install.install_lib if self.editable_mode else self.build_lib
        self.mkpath(folder)
        self.copy_file(HOOK, os.path.join(folder, HOOK))


setup(cmdclass={"build_py": BuildWithHook})
