"""Who may take control of a room."""

import msgspec


class OperatorRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`zone` is two opposite corners of a rectangle on the floor. With `everyone`, all people's gestures are sent."""

    zone: tuple[tuple[float, float], tuple[float, float]] | None = None
    raise_hand: bool = False
    everyone: bool = False
