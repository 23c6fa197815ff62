"""The `mlcoref` command."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from allennlp_mlcoref import __version__
from allennlp_mlcoref.compat.start_up import collect_rarely
from allennlp_mlcoref.errors import InputError

COMMANDS = (
    "resolve",
    "model-path",
    "export",
    "score",
    "convert",
    "stats",
    "download",
    "translate",
    "pairs",
    "report",
    "table",
    "from-stock",
)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="mlcoref",
        description="Coreference in text, and its corpora, scores and experiments. "
        "Models are trained and run with `allennlp train`, `evaluate` and `predict`.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"allennlp_mlcoref.cli.{name.replace('-', '_')}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    logging.basicConfig(format="warning: %(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options.run(options)
    except BrokenPipeError:  # as in `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError, UnicodeError, ModuleNotFoundError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def command() -> None:
    collect_rarely()
    sys.exit(main())
