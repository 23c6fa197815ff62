"""Shortens the start and end of a process that is one of our commands."""

import atexit
import gc
import os
import sys


def collect_rarely() -> None:
    """Imports make millions of lasting objects; searching them for garbage takes seconds."""
    gc.set_threshold(500_000)
    atexit.register(_leave_garbage)


def _leave_garbage() -> None:
    gc.freeze()
    # Triton, which comes with torch, would list what is left as leaks, in some 25 lines.
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def is_short_allennlp_command() -> bool:
    """Training, whose garbage holds tensors, and other programs keep their collector settings."""
    started_as = sys.orig_argv[2:3] if sys.orig_argv[1:2] == ["-m"] else sys.orig_argv[1:2]
    return "train" not in sys.argv and any(
        os.path.basename(name) in ("allennlp", "allennlp_mlcoref") for name in started_as
    )
