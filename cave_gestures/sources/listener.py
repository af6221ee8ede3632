"""A source that is sent UDP datagrams."""

import ipaddress
import select
import socket
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import ExitStack, suppress

from ..errors import SensorUnavailable
from ..frames import Frame
from .address import LOOPBACK, Address
from .network import Latest, NetworkSource
from .settings import Joystick

BURST_SECONDS = 0.001  # datagrams closer together than this belong to one frame
GREETING_SECONDS = 0.5
LARGEST_DATAGRAM = 2**16
ANY = "0.0.0.0"


def address_toward(peer: Address) -> str:
    """This machine's own address on the way to another. Nothing is sent."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(peer)
        return str(probe.getsockname()[0])


class Listener(NetworkSource, ABC):
    """It listens at `address`, which may be a multicast group that is joined on `interface`.

    With a `peer` it hears nobody else, and sends the peer its `greeting` twice a second. With no host of its own
    named, it then listens on the way to the peer.
    """

    def __init__(
        self,
        label: str,
        joystick: Joystick,
        address: Address,
        peer: Address | None = None,
        interface: str | None = None,
    ) -> None:
        super().__init__(label, joystick)
        self._address, self._peer, self._interface = address, peer, interface
        self._ports: list[socket.socket] = []
        self._closing, self._greeted = ExitStack(), 0.0

    @abstractmethod
    def read(self, datagram: bytes, latest: Latest) -> None:
        """Takes in what is sound, and raises ValueError if anything is not."""

    def greeting(self) -> list[bytes]:
        return []

    def listen(self, address: Address) -> None:
        """Opens one more port, until the frames end."""
        try:
            port = self._closing.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            own = address_toward(self._peer) if self._peer else None
            host = socket.gethostbyname(self._interface) if self._interface else own or ANY
            if ipaddress.ip_address((address := address.resolved()).host).is_multicast:
                port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # other programs may join it too
                port.bind((host, address.port) if sys.platform == "win32" else address)
                membership = socket.inet_aton(address.host) + socket.inet_aton(host)
                port.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
            else:
                port.bind((own, address.port) if own and address.host == LOOPBACK else address)
        except OSError as error:
            raise SensorUnavailable(
                f"cannot listen for {self._label}: {error.strerror or error}; the address, or a group's interface, "
                "must be one of this machine's own, and the port free"
            ) from error
        self._ports.append(port)

    def frames(self) -> Generator[Frame]:
        dropped_before, self._ports, self._greeted = self.dropped, [], 0.0
        try:
            self._peer = self._peer and self._peer.resolved()
        except OSError as error:
            raise SensorUnavailable(f"cannot ask for {self._label}: {error}") from error
        with ExitStack() as self._closing:
            self.listen(self._address)
            yield from self._gather(self._take_in)
        if self.dropped > dropped_before:
            raise SensorUnavailable(f"no usable {self._label}; the last malformed datagram: {self.fault}")
        is_local = self._address.host == LOOPBACK and not self._peer
        hint = "; to hear another machine, name an address to listen on" * is_local
        raise SensorUnavailable(f"no {self._label} is arriving{hint}")

    def _take_in(self, latest: Latest) -> bool:
        if self._peer and time.monotonic() - self._greeted > GREETING_SECONDS:
            self._greeted = time.monotonic()
            with suppress(OSError):  # the silence that follows is reported
                for datagram in self.greeting():
                    self._ports[0].sendto(datagram, self._peer)
        ready = select.select(self._ports, [], [], BURST_SECONDS)[0]
        for port in ready:
            try:
                datagram, (sender, _) = port.recvfrom(LARGEST_DATAGRAM)
                if self._peer is None or sender == self._peer.host:
                    self.read(datagram, latest)
            except ConnectionError:  # how Windows says that a greeting found nobody
                pass
            except ValueError as error:
                self._drop(error)
        return bool(ready)
