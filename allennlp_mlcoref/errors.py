"""The one error that commands print without a traceback."""

from os import PathLike


class InputError(ValueError):
    """Something is wrong with a file, request or option that the user gave."""

    @classmethod
    def at(cls, path: str | PathLike[str], line: int | None, cause: object) -> InputError:
        return cls(f"{path}, line {line}: {cause}" if line else f"{path}: {cause}")
