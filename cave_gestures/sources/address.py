"""Network addresses as users type them."""

import re
import socket
from typing import NamedTuple

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str, default_port: int | None = None) -> Address:
        """HOST:PORT or PORT, and with a default port also HOST or nothing. Raises ValueError."""
        form = re.fullmatch(r"(?P<port_alone>\d+)|(?P<host>[\w.-]+)(?::(?P<port>\d+))?|", text, re.ASCII)
        port = form and (form["port_alone"] or form["port"] or default_port)
        if not form or not port:
            raise ValueError(f"{text!r} is not PORT or HOST:PORT, with a name or an IPv4 address as the host")
        if not 0 < int(port) < 2**16:
            raise ValueError(f"port {port} is not within 1 to 65535")
        return cls(form["host"] or LOOPBACK, int(port))

    def resolved(self) -> Address:
        """Raises OSError."""
        try:
            return Address(socket.gethostbyname(self.host), self.port)
        except (OSError, UnicodeError) as error:
            raise OSError(f"no host is called {self.host!r}") from error
