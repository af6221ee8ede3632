"""Writes out the shorthand for a wall of monitors as one viewport for each of them."""

from typing import Annotated, Any

import msgspec
import numpy as np

from .screen import WHOLE, Area, Screen

WIDEST_BEZEL = 0.08  # metres between two pictures
Count = Annotated[int, msgspec.Meta(ge=1, le=64)]


class _Grid(msgspec.Struct):
    """`panels` counts the columns and rows, and `bezel` is the gap between neighbouring pictures."""

    panels: tuple[Count, Count]
    bezel: float | tuple[float, float] = 0.0


class _Block(msgspec.Struct):
    """The first and last column and row that a viewport shows, counted from 1 at the upper left."""

    area: Area = WHOLE
    columns: tuple[Count, Count] | None = None
    rows: tuple[Count, Count] | None = None


def _without(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in keys}


def _viewports(viewport: dict[str, Any], grid: _Grid, size: tuple[float, float]) -> list[dict[str, Any]]:
    block, (columns, rows) = msgspec.convert(viewport, _Block), grid.panels
    (left, right), (top, bottom) = block.columns or (1, columns), block.rows or (1, rows)
    if not (left <= right <= columns and top <= bottom <= rows) or "tile" in viewport:
        raise ValueError(f"give the first and last of its {columns} `columns` and {rows} `rows`, and no `tile`")
    gap = np.divide(grid.bezel, size)
    step, cell = (1 + gap) / grid.panels, np.divide(block.area[2:], (right - left + 1, bottom - top + 1))
    return [
        _without(viewport, "columns", "rows")
        | {
            "tile": np.r_[step * (column - 1, rows - row), step - gap].tolist(),
            "area": np.r_[block.area[:2] + cell * (column - left, bottom - row), cell].tolist(),
        }
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    ]


def with_panels_written_out(table: dict[str, Any]) -> dict[str, Any]:
    """Whatever is malformed in another way is passed on, for the room's own check to name."""
    screens, windows = table.get("screens"), table.get("windows")
    if not (isinstance(screens, dict) and isinstance(windows, list)):
        return table
    for name, keys in screens.items():
        if not (isinstance(keys, dict) and keys.keys() & {"panels", "bezel"}):
            continue
        try:
            grid, corners = msgspec.convert(keys, _Grid), _without(keys, "panels", "bezel")
            if not all(0 <= gap <= WIDEST_BEZEL for gap in np.atleast_1d(grid.bezel)):
                raise ValueError(f"bezel is {grid.bezel}, and must be 0 to {WIDEST_BEZEL} metres")
            size = msgspec.convert(corners, Screen).size
            windows = [_window(window, name, grid, size) for window in windows]
        except ValueError as error:
            raise ValueError(f"screens.{name}: {error}") from error
        screens = screens | {name: corners}
    return table | {"screens": screens, "windows": windows}


def _window(window: Any, name: str, grid: _Grid, size: tuple[float, float]) -> Any:
    if not (isinstance(window, dict) and isinstance(viewports := window.get("viewports"), list)) or len(viewports) > 64:
        return window
    groups = (
        _viewports(each, grid, size) if isinstance(each, dict) and each.get("screen") == name else [each]
        for each in viewports
    )
    return window | {"viewports": [viewport for group in groups for viewport in group]}
