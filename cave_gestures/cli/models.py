"""`models`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ..errors import SourceError
from .options import say


def models(
    origin: Annotated[
        Path | None,
        typer.Argument(exists=True, help="A folder of the models, or MediaPipe's wheel, to take them from."),
    ] = None,
) -> None:
    """Download the pose and hand models that a webcam needs: 36 MB, in Google's MediaPipe package on PyPI."""
    from ..sources.webcam import models

    with suppress(SourceError):
        if origin is None and models.read():
            say(f"the models are in {models.usual_folder()} already")
            return
    say(f"the models are in {models.install(origin)}")
