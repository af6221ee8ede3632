"""What follows the kind in a network source's name: an address, then KEY=VALUE settings, all parted by colons."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..errors import nearest_name
from ..frames import JOINTS
from .address import Address
from .space import Space

SPACE_KEYS = ("axes", "units", "origin")
WIRING_KEYS = (*JOINTS, "button")


class Target(NamedTuple):
    """One of a device's sensors or buttons."""

    device: str
    number: int


class TrackerSettings(NamedTuple):
    """`wiring` says where joints and the button come from, as it was typed."""

    address: Address
    space: Space
    wiring: dict[str, str]


def parse_settings(text: str, port: int, units: str, wiring_keys: Collection[str] = WIRING_KEYS) -> TrackerSettings:
    """`port` and `units` are the protocol's usual ones. Raises ValueError."""
    parts = text.split(":")
    values: dict[str, str] = {}
    for key, _, value in (part.partition("=") for part in parts if "=" in part):
        if key not in (known := (*wiring_keys, *SPACE_KEYS)):
            raise ValueError(f"there is no setting {key!r}; is it {nearest_name(key, known)!r}?")
        if key in values:
            raise ValueError(f"{key} is given twice")
        values[key] = value
    address = Address.parse(":".join(part for part in parts if "=" not in part), port)
    space = Space(values.pop("axes", "x,y,z"), values.pop("units", units), values.pop("origin", "0,0,0"))
    return TrackerSettings(address, space, values)


def parse_channel(key: str, text: str) -> Target:
    if not (form := re.fullmatch(r"([\w. -]{1,99})(?:/(\d{1,4}))?", text, re.ASCII)):
        raise ValueError(f"{key} must be DEVICE or DEVICE/NUMBER, not {text!r}")
    return Target(form[1], int(form[2] or 0))
