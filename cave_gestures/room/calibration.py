"""A sensor's measured pose. It is kept in a file of its own, so that the user's room file is never rewritten."""

from pathlib import Path

import msgspec

from ..atomic import replacing
from ..builtin import ASSETS, user_folder
from ..errors import RoomError
from ..geometry import Pose
from .screen import check_metres

VERSION = 1
Plane = tuple[float, float, float, float]  # a normal and an offset, in the sensor's frame


class _Version(msgspec.Struct, frozen=True):
    version: int


class Calibration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`replaces` is the pose that the room file gave at the time, and `planes` are the floor and walls as then seen."""

    sensor: Pose
    replaces: Pose
    error_cm: float
    planes: tuple[Plane, ...]
    version: int = VERSION


def calibration_file(room_file: Path) -> Path:
    folder = user_folder() / "rooms" if room_file.is_relative_to(ASSETS) else room_file.parent
    return folder / f"{room_file.stem}.calibration.json"


def read_calibration(room_file: Path, written: Pose) -> Calibration | None:
    """None if there is none, or if the room file has been given another pose since."""
    if not (file := calibration_file(room_file)).exists():
        return None
    try:
        text = file.read_text(encoding="utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Version).version) > VERSION:
            raise ValueError(f"it has format version {version}; upgrade cave-gestures to open it")
        calibration = msgspec.json.decode(text, type=Calibration)
        check_metres(**{"sensor.position": calibration.sensor.position})
    except (OSError, ValueError, RecursionError) as error:
        raise RoomError(f"cannot use the calibration {file}: {error}") from error
    return calibration if calibration.replaces == written else None


def save_calibration(room_file: str, calibration: Calibration) -> Path:
    file = calibration_file(Path(room_file))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as output:
            output.write(msgspec.json.format(msgspec.json.encode(calibration)) + b"\n")
    except OSError as error:
        raise RoomError(f"cannot write {file}: {error.strerror}") from error
    return file
