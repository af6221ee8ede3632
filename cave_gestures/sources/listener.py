"""A source that is sent UDP datagrams."""

import socket
from abc import ABC, abstractmethod
from collections.abc import Generator
from functools import partial

from ..errors import SensorUnavailable
from ..frames import Frame
from .address import LOOPBACK, Address
from .network import Latest, NetworkSource

BURST_SECONDS = 0.001  # datagrams closer together than this belong to one frame
LARGEST_DATAGRAM = 2**16


class Listener(NetworkSource, ABC):
    def __init__(self, protocol: str, address: Address) -> None:
        super().__init__(f"{protocol} on UDP {address}")
        self._address = address

    @abstractmethod
    def read(self, datagram: bytes, latest: Latest) -> None:
        """Takes in what is sound, and raises ValueError if anything is not."""

    def frames(self) -> Generator[Frame, None, None]:
        dropped_before = self.dropped
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as port:
            try:
                port.bind(self._address.resolved())
            except OSError as error:
                raise SensorUnavailable(
                    f"cannot listen for {self._label}: {error.strerror or error}; the address must be one of this "
                    "machine's own, and the port free"
                ) from error
            port.settimeout(BURST_SECONDS)
            yield from self._gather(partial(self._take_in, port))
        if self.dropped > dropped_before:
            raise SensorUnavailable(f"no usable {self._label}; the last malformed datagram: {self.fault}")
        hint = "; to hear another machine, name an address to listen on" if self._address.host == LOOPBACK else ""
        raise SensorUnavailable(f"no {self._label} is arriving{hint}")

    def _take_in(self, port: socket.socket, latest: Latest) -> bool:
        try:
            self.read(port.recv(LARGEST_DATAGRAM), latest)
        except TimeoutError:
            return False
        except ValueError as error:
            self._drop(error)
        return True
