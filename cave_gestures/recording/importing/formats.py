"""Chooses a reader by a file's name."""

from pathlib import Path

from ...errors import RecordingError
from .options import Imported, ImportOptions

TABLES, ARRAYS = (".csv", ".tsv", ".txt", ".trc"), (".npz", ".npy", ".mat")


def read_file(path: Path, options: ImportOptions) -> Imported:
    """Each reader is imported when it is needed, as some are slow to load."""
    if (suffix := path.suffix.lower()) in ARRAYS or path.is_dir():
        from .images import read_images

        return read_images(path, options)
    if suffix in TABLES:
        from .tables import read_table

        return read_table(path, options)
    if suffix in (".bvh", ".c3d"):
        from .mocap import read_bvh, read_c3d

        return (read_bvh if suffix == ".bvh" else read_c3d)(path, options)
    raise RecordingError(f"its name must end in one of {', '.join((*TABLES, '.bvh', '.c3d', *ARRAYS))}")
