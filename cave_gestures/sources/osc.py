"""Joints over Open Sound Control."""

import re
from collections.abc import Iterator

from pythonosc.osc_message import OscMessage, ParseError

from ..frames import JOINTS, MOST_BUTTONS
from .listener import Listener
from .network import ONLY_PERSON, Latest, checked_axes
from .settings import parse_settings

PORT = 9000
BUNDLE, BUNDLE_HEADER, DEEPEST_BUNDLE = b"#bundle\0", 16, 8
MOST_MESSAGES = 512  # in a datagram
JOINT_ADDRESS = re.compile(rf"/cave/(?:([0-9]{{1,9}})/)?({'|'.join(JOINTS)})")
WAND_ADDRESS = re.compile(r"/cave/wand(2)?(/joystick|/button/[0-9]{1,9})?")
# python-osc logs each type that it does not know and makes up missing floats, so it is given only what passes this.
NUMBERS_ONLY = re.compile(rb"/[!-~]{1,200}\0{1,4}(?:,([ifhdTF]{0,7})\0{1,4}|\Z)")
WIDTHS = dict(zip(b"ifhdTF", (4, 4, 8, 8, 0, 0), strict=True))


class Osc(Listener):
    def __init__(self, text: str) -> None:
        address, self._space, joystick, wiring = parse_settings(text, PORT, "m", ["interface"])
        super().__init__(f"OSC on UDP {address}", joystick, address, interface=wiring.get("interface"))

    def read(self, datagram: bytes, latest: Latest) -> None:
        """One bad joint does not cost a bundle its others."""
        messages, fault = list(_messages(datagram)), None
        if len(messages) > MOST_MESSAGES:
            raise ValueError(f"a bundle holds {len(messages)} messages, and may hold {MOST_MESSAGES}")
        for message in messages:
            try:
                self._obey(*_decode(message), latest)
            except ValueError as error:
                fault = error
        if fault:
            raise fault

    def _obey(self, address: str, numbers: list[float], latest: Latest) -> None:
        form = JOINT_ADDRESS.fullmatch(address)
        if form and len(numbers) in (3, 6, 7):
            latest.place(int(form[1] or ONLY_PERSON), form[2], self._space.point(numbers[:3]), self._hpr(numbers[3:]))
        elif wand := WAND_ADDRESS.fullmatch(address):
            self._obey_wand(int(bool(wand[1])), wand[2] or "", numbers, latest)
        elif address == "/cave/button" and numbers in ([0], [1]):
            latest.press(bool(numbers[0]))
        elif address == "/cave/alive":
            latest.news = True
        else:
            raise ValueError(
                f"{address} with {len(numbers)} numbers is not /cave/JOINT X Y Z, /cave/wand, /cave/button 0 or 1, "
                "or /cave/alive"
            )

    def _obey_wand(self, wand: int, part: str, numbers: list[float], latest: Latest) -> None:
        button = int(part.removeprefix("/button/")) if part.startswith("/button/") else MOST_BUTTONS
        if not part and len(numbers) in (6, 7):
            hpr = self._space.wand_angles(numbers[6:] + numbers[3:6]) if len(numbers) == 7 else self._hpr(numbers[3:])
            latest.place_wand(wand, self._space.point(numbers[:3]), hpr or (0, 0, 0))
        elif part == "/joystick" and len(numbers) >= 2:
            latest.set_analog(wand, checked_axes(numbers))
        elif button < MOST_BUTTONS and numbers in ([0], [1]):
            latest.set_button(wand, button, bool(numbers[0]))
            if wand == button == 0:
                latest.press(bool(numbers[0]))
        else:
            raise ValueError(
                f"/cave/wand takes a position and angles, /cave/wand/joystick X Y, and /cave/wand/button/N 0 or 1, "
                f"with N below {MOST_BUTTONS}; /cave/wand{part} came with {len(numbers)} numbers"
            )

    def _hpr(self, numbers: list[float]) -> tuple[float, float, float] | None:
        match numbers:
            case [x, y, z, w]:
                return self._space.angles((w, x, y, z))
            case [heading, pitch, roll]:
                if not all(abs(angle) <= 360 for angle in numbers):
                    raise ValueError(f"the angles {numbers} are not within 360 degrees")
                return heading, pitch, roll
        return None


def _messages(packet: bytes, depth: int = 0) -> Iterator[bytes]:
    """python-osc's own walk never ends if an element's size is negative. Time tags are ignored."""
    if not packet.startswith(BUNDLE):
        yield packet
        return
    start = BUNDLE_HEADER
    while start != len(packet):
        end = start + 4 + int.from_bytes(packet[start : start + 4])
        if end > len(packet) or depth == DEEPEST_BUNDLE:
            raise ValueError("a bundle is cut short, or nested too deeply")
        yield from _messages(packet[start + 4 : end], depth + 1)
        start = end


def _decode(packet: bytes) -> tuple[str, list[float]]:
    form = NUMBERS_ONLY.match(packet)
    if form is None:
        raise ValueError(f"{packet[:40]!r} is not an OSC message of up to seven numbers")
    tags = form[1] or b""
    header = sum(len(text) // 4 * 4 + 4 for text in form[0].split(b"\0") if text)
    if len(packet) != header + sum(WIDTHS[tag] for tag in tags):
        raise ValueError(f"the length of {packet[:40]!r} does not fit its arguments")
    try:
        message = OscMessage(packet)
    except ParseError as error:
        raise ValueError(f"{packet[:40]!r} is wrongly padded") from error
    return message.address, [float(number) for number in message]
