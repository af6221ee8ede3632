"""What the doctor's checks come to."""

import textwrap
from typing import Literal

import msgspec

WIDTH, MARGIN = 110, 21


class Finding(msgspec.Struct, frozen=True):
    """A "failed" one stops the chosen source and room from working; a "warning" only makes them work less well."""

    verdict: Literal["ok", "note", "warning", "failed"]
    check: str
    detail: str
    remedy: str = ""

    def __str__(self) -> str:
        lead = f"{'FAILED' if self.verdict == 'failed' else self.verdict:9}{self.check}"
        remedy = "\n" + _hanging("", f"remedy: {self.remedy}") if self.remedy else ""
        return _hanging(lead, self.detail) + remedy


def _hanging(lead: str, text: str) -> str:
    wrapper = textwrap.TextWrapper(WIDTH, lead.ljust(MARGIN), " " * MARGIN)
    wrapper.break_long_words = wrapper.break_on_hyphens = False  # paths and commands are there to be copied
    return wrapper.fill(text)
