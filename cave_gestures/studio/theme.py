"""The studio's look. Lengths are metres on a panel of full size, which is read from two metres away."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from panda3d.core import ConfigVariableFilename, DynamicTextFont, Filename, SamplerState

from ..errors import CaveError

Colour = tuple[float, float, float, float]

# Dark, because a bright wall washes out its neighbours.
BACKDROP: Colour = (0.055, 0.07, 0.11, 1)
WELL: Colour = (0.025, 0.032, 0.055, 1)
BUTTON: Colour = (0.16, 0.2, 0.29, 1)
PRIMARY: Colour = (0.1, 0.37, 0.72, 1)
TEXT: Colour = (0.95, 0.96, 0.98, 1)
QUIET: Colour = (0.66, 0.72, 0.82, 1)
FAINT: Colour = (0.3, 0.36, 0.47, 1)
GOLD: Colour = (1, 0.8, 0.28, 1)
GOOD: Colour = (0.36, 0.88, 0.58, 1)
WARNING: Colour = (1, 0.6, 0.4, 1)
GHOST: Colour = (0.45, 0.82, 1, 1)

HUGE, LARGE, NORMAL, SMALL = 0.42, 0.125, 0.095, 0.08  # sizes of type
GAP = 0.04


class Box(NamedTuple):
    """From the panel's upper left corner, with `top` measured downward."""

    left: float
    top: float
    width: float
    height: float

    @property
    def middle(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height

    def inset(self, by: float) -> Box:
        return Box(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)

    def columns(self, *shares: float, gap: float = GAP) -> list[Box]:
        unit = (self.width - gap * (len(shares) - 1)) / sum(shares)
        lefts = (self.left + unit * sum(shares[:n]) + gap * n for n in range(len(shares)))
        return [self._replace(left=left, width=unit * share) for left, share in zip(lefts, shares, strict=True)]

    def rows(self, *shares: float, gap: float = GAP) -> list[Box]:
        on_its_side = Box(self.top, 0, self.height, 0).columns(*shares, gap=gap)
        return [self._replace(top=each.left, height=each.width) for each in on_its_side]

    def grid(self, columns: int, rows: int, gap: float = GAP) -> list[Box]:
        return [cell for row in self.rows(*[1] * rows, gap=gap) for cell in row.columns(*[1] * columns, gap=gap)]


PANEL = Box(0, 0, 2.9, 1.6)
HEADER = Box(0.07, 0.05, 2.76, 0.19)
PAGE = Box(0.07, 0.28, 2.76, 1.17)
BODY, ACTIONS = PAGE.rows(0.92, 0.21)
FOOTER = Box(0.07, 1.47, 2.76, 0.11)


@cache
def font() -> DynamicTextFont:
    """Panda3D's own font has few accents. matplotlib's has Latin, Greek and Cyrillic in full."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    shipped = Filename.from_os_specific(str(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"))
    file = ConfigVariableFilename("cave-studio-font", shipped).value
    if not (loaded := DynamicTextFont(file)).is_valid():
        raise CaveError(f"cannot read the font {file.to_os_specific()} that cave-studio-font names")
    loaded.set_page_size(512, 512)
    loaded.pixels_per_unit, loaded.texture_margin = 56, 4
    loaded.minfilter = SamplerState.FT_linear_mipmap_linear
    return loaded
