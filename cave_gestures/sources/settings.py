"""What follows the kind in a source's name: an address or a device, then KEY=VALUE settings, all parted by colons."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..errors import nearest_name
from ..frames import HANDS, JOINTS
from .address import Address
from .space import Space

SPACE_KEYS = ("axes", "units", "origin", "wand_axes", "joystick_axes")
WAND_KEYS = ("wand", "wand2")
WIRING_KEYS = (*JOINTS, *WAND_KEYS)
NO_WAND = "none"


class Joystick(NamedTuple):
    """Which of a wand's axes point right and forward, each as its number and its sign."""

    right: tuple[int, int]
    forward: tuple[int, int]

    @classmethod
    def parse(cls, text: str) -> Joystick:
        if not (form := re.fullmatch(r"(-?)(\d\d?),(-?)(\d\d?)", text, re.ASCII)):
            raise ValueError(
                f"joystick_axes must number the axes that point right and forward, as in 0,-1, not {text!r}"
            )
        return cls((int(form[2]), -1 if form[1] else 1), (int(form[4]), -1 if form[3] else 1))

    def of(self, analog: Sequence[float]) -> tuple[float, float]:
        x, y = (min(max(sign * analog[n], -1.0), 1.0) if n < len(analog) else 0.0 for n, sign in self)
        return x, y


USUAL_JOYSTICK = Joystick.parse("0,1")


class Target(NamedTuple):
    """One of a device's sensors or buttons."""

    device: str
    number: int


class TrackerSettings(NamedTuple):
    """`wiring` has the settings that only some trackers take, as they were typed."""

    address: Address
    space: Space
    joystick: Joystick
    wiring: dict[str, str]


def split_settings(text: str, known: Collection[str]) -> tuple[str, dict[str, str]]:
    """Returns what is not a setting, and the settings. A value may begin with a drive, as in models=C:\\models."""
    plain, values = [], dict[str, str]()
    for part in re.split(r"(?<!=[A-Za-z]):|:(?![\\/])", text):
        key, is_setting, value = part.partition("=")
        if not is_setting:
            plain.append(part)
        elif key not in known:
            raise ValueError(f"there is no setting {key!r}; is it {nearest_name(key, known)!r}?")
        elif key in values:
            raise ValueError(f"{key} is given twice")
        else:
            values[key] = value
    return ":".join(plain), values


def parse_settings(text: str, port: int, units: str, keys: Collection[str], axes: str = "x,y,z") -> TrackerSettings:
    """`port`, `units` and `axes` are the protocol's usual ones, and `keys` are its own settings. Raises ValueError."""
    address, values = split_settings(text, (*keys, *SPACE_KEYS))
    axes = values.pop("axes", axes)
    space = Space(axes, values.pop("units", units), values.pop("origin", "0,0,0"), values.pop("wand_axes", axes))
    return TrackerSettings(
        Address.parse(address, port), space, Joystick.parse(values.pop("joystick_axes", "0,1")), values
    )


def joints_and_wands(wiring: Mapping[str, str], usual: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The target of each joint, and of each wand that is named. With no hands named, the wands are the hands."""
    joints = {joint: target for joint, target in wiring.items() if joint in JOINTS}
    wands = [wiring[key] for key in WAND_KEYS if wiring.get(key, NO_WAND) != NO_WAND]
    if "wand2" in wiring and len(wands) < 2:
        raise ValueError("wand2 needs a first wand; name that with wand=")
    if wands and not joints.keys() & HANDS:
        return (joints or {"head": usual["head"]}) | dict(zip(HANDS, wands, strict=False)), wands
    return joints or dict(usual), wands


def parse_channel(key: str, text: str) -> Target:
    if not (form := re.fullmatch(r"([\w. -]{1,99})(?:/(\d{1,4}))?", text, re.ASCII)):
        raise ValueError(f"{key} must be DEVICE or DEVICE/NUMBER, not {text!r}")
    return Target(form[1], int(form[2] or 0))
