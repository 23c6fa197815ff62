"""Values that change over a training run."""

from typing import NamedTuple

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError


class Progress(NamedTuple):
    """The trainer sets this from its own step count, which --recover restores."""

    step: int = 0
    total: int = 1


class Schedule(Registrable):
    """`start` for `delay`, then a straight line to `end` over `duration`, then `end`."""

    default_implementation = "linear"

    def __init__(
        self,
        *,
        duration: float,
        start: float = 0.0,
        end: float = 1.0,
        delay: float = 0,
        unit: str = "steps",
    ) -> None:
        if unit not in ("steps", "fraction"):
            raise ConfigurationError(f"A schedule's unit is 'steps' or 'fraction', not {unit!r}.")
        if min(delay, duration) < 0 or (unit == "fraction" and delay + duration > 1 + 1e-9):
            raise ConfigurationError("A schedule's delay and duration must fit in the run.")
        if unit == "steps" and (delay % 1 or duration % 1):
            raise ConfigurationError("Steps are whole numbers. Did you mean unit: 'fraction'?")
        self.start, self.end, self.delay, self.duration, self.unit = (
            start,
            end,
            delay,
            duration,
            unit,
        )

    def __call__(self, progress: Progress) -> float:
        elapsed = progress.step / (progress.total if self.unit == "fraction" else 1) - self.delay
        if elapsed >= self.duration:
            return self.end
        return self.start + (self.end - self.start) * (
            elapsed / self.duration if elapsed > 0 else 0
        )


Schedule.register("linear")(Schedule)

Scheduled = float | Schedule


def value_of(scheduled: Scheduled, progress: Progress) -> float:
    return scheduled(progress) if isinstance(scheduled, Schedule) else scheduled
