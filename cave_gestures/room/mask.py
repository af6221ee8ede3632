"""A mask: a picture that a projector's pixels are multiplied by."""

from panda3d.core import PNMImage, PNMImageHeader, StringStream

from ..errors import RoomError
from .description import Room
from .warp import read_limited

LARGEST_FILE = 128 * 2**20
LONGEST_SIDE = 8192


def decode_mask(data: bytes) -> PNMImage:
    header, image = PNMImageHeader(), PNMImage()
    readable = data.startswith(b"\x89PNG") and header.read_header(StringStream(data), "mask.png")
    if not (readable and max(header.size) <= LONGEST_SIDE and image.read(StringStream(data), "mask.png")):
        raise ValueError(f"it must be a PNG picture, {LONGEST_SIDE} pixels a side at most")
    return image


def load_mask(layout: Room, name: str) -> PNMImage:
    try:
        return decode_mask(read_limited(layout.beside(name), LARGEST_FILE))
    except (OSError, ValueError) as error:
        raise RoomError(f"cannot use the mask {layout.beside(name)}: {error}") from error
