"""The one way in which this project compiles a function."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]

# Every fast-math licence but those that assume away NaN and infinity, which mark missing joints and open bounds.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while it runs."""
    jit = partial(numba.njit, nogil=True, fastmath=_FAST_MATH, error_model="numpy", no_cfunc_wrapper=True)
    try:
        return cast(Function, jit(cache=True)(function))
    except RuntimeError:  # numba has found no folder that it can write in
        _warn_of_no_cache()
        return cast(Function, jit(cache=False)(function))


@cache
def _warn_of_no_cache() -> None:
    logging.getLogger("cave_gestures").warning(
        "compiled code cannot be kept, so each start compiles it again; set NUMBA_CACHE_DIR to a writable folder"
    )
