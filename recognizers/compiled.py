"""The one way in which this project compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Every fast-math licence but those that assume away NaN and infinity, which mark missing joints and open bounds.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def compiled(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while it runs."""
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")(function))
