"""Tables that read well in a terminal and paste into Markdown."""

from collections.abc import Iterable, Sequence


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """The first `labels` columns are aligned left, the others right."""
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * w if n < labels else "-" * (w - 1) + ":" for n, w in enumerate(widths)])

    def line(row: list[str]) -> str:
        padded = (
            c.ljust(w) if n < labels else c.rjust(w) for n, (c, w) in enumerate(zip(row, widths))
        )
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, cells))


def percent(fraction: float, sign: str = "") -> str:
    return f"{100 * fraction:{sign}.2f}"
