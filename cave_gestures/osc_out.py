"""Sends events over Open Sound Control, for sound and lights."""

import socket
from contextlib import suppress
from urllib.parse import quote

from pythonosc.osc_message_builder import OscMessageBuilder

from .errors import CaveError
from .events import GestureEvent
from .sources.address import Address

NOWHERE = (0.0, 0.0, 0.0)


class OscSender:
    """`target` is "HOST:PORT", or "PORT" on this machine. An event that cannot be sent at once is lost."""

    def __init__(self, target: str) -> None:
        try:
            self._address = Address.parse(target).resolved()
        except (ValueError, OSError) as error:
            raise CaveError(f"cannot send OSC to {target!r}: {error}") from error
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)  # takes effect only on such an address

    def send(self, event: GestureEvent) -> None:
        message = OscMessageBuilder(_address(event))
        message.add_arg(-1 if event.person is None else event.person, "i")
        message.add_arg(event.hand or "none", "s")
        place, direction = event.position or NOWHERE, event.direction or NOWHERE
        for number in (event.score, event.progress, *place, *direction, event.size, event.speed):
            message.add_arg(float(number), "f")
        with suppress(OSError):
            self._socket.sendto(message.build().dgram, self._address)

    def close(self) -> None:
        self._socket.close()


def _address(event: GestureEvent) -> str:
    """Percent-encoding leaves only characters that OSC allows, and keeps different names apart."""
    name = quote(event.name, safe="", errors="backslashreplace")
    return f"/cave/{name}" if event.kind in ("status", "select", "deselect") else f"/cave/{event.kind}/{name}"
