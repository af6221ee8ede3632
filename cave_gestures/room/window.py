"""Windows, and the viewports in them that each feed one projector or monitor."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from .screen import WHOLE, Area

USUAL_GAMMA = 2.2
Pixels = Annotated[int, msgspec.Meta(ge=1, le=32768)]
Place = Annotated[int, msgspec.Meta(ge=-(2**20), le=2**20)]
Spot = tuple[float, float]
Eye = Literal["left", "right"]
Stereo = Literal["mono", "quad-buffer", "side-by-side", "top-bottom", "anaglyph"]


class Viewport(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Shows the `tile` of a screen in an `area` of its window.

    `warp` and `mask` name files beside the room's. `keystone` is where the picture's corners go in the area,
    anticlockwise from the lower left. `blend` fades the picture where other blended tiles overlap it.
    """

    screen: str
    area: Area = WHOLE
    tile: Area = WHOLE
    eye: Eye | None = None
    warp: str | None = None
    keystone: tuple[Spot, Spot, Spot, Spot] | None = None
    blend: bool = False
    gamma: float | tuple[float, float, float] = USUAL_GAMMA  # msgspec crashes if such a union has constraints
    mask: str | None = None

    def __post_init__(self) -> None:
        for key, area in (("area", self.area), ("tile", self.tile)):
            left, bottom, width, height = area
            if not all(start >= 0 < size and start + size < 1.001 for start, size in ((left, width), (bottom, height))):
                raise ValueError(f"{key} {list(area)} must be left, bottom, width and height, all within 0 to 1")
        if not all(1 <= gamma <= 4 for gamma in np.atleast_1d(self.gamma)):
            raise ValueError(f"gamma is {self.gamma}, and must be 1 to 4; {USUAL_GAMMA} is usual")
        if self.keystone and not _is_convex(self.keystone):
            raise ValueError("keystone must be four corners in order round the picture, as shares of the area")

    def shares_eye(self, other: Viewport) -> bool:
        """Whether one eye sees both, on the same screen."""
        return self.screen == other.screen and {self.eye, other.eye} != {"left", "right"}


def _is_convex(corners: tuple[Spot, ...]) -> bool:
    """Clockwise is allowed too: it mirrors the picture, for rear projection."""
    if not (np.abs(corners) < 10).all():
        return False
    edges = np.diff([complex(*corner) for corner in (*corners, corners[0])])
    turns = (edges.conj() * np.roll(edges, -1)).imag
    return bool((turns > 1e-4).all() or (turns < -1e-4).all())


class Window(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A window and its viewports. In a cluster, one that names no `node` is on the first."""

    size: tuple[Pixels, Pixels]
    viewports: Annotated[tuple[Viewport, ...], msgspec.Meta(min_length=1, max_length=64)]
    origin: tuple[Place, Place] | None = None
    border: bool = True
    fullscreen: bool = False
    stereo: Stereo = "mono"
    node: Annotated[str, msgspec.Meta(min_length=1)] | None = None

    def __post_init__(self) -> None:
        if self.stereo != "mono" and any(viewport.eye for viewport in self.viewports):
            raise ValueError(f"a {self.stereo} window shows both eyes, so its viewports cannot name an eye")
