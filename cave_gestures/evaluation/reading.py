"""Finds out what kind of input it has been given, and reads it."""

from pathlib import Path

from ..gesture_types import TYPES, GestureType
from ..library.layout import SETTINGS
from ..library.library import GestureLibrary
from ..library.location import find_library
from .archives import MSR_FILES, read_msr, read_npz
from .dataset import Dataset, EvaluationError, Take
from .folders import ReadOptions, Track, read_folder


def read_dataset(source: str | Path, options: ReadOptions | None = None, track: Track[Path] = iter) -> Dataset:
    """`source` is a library's name or folder, an .npz file, MSRGesture3D's folder, or folders of takes by class."""
    options = options or ReadOptions()
    try:
        dataset = _read(find_library(source), options, track)
        if options.type not in (None, dataset.type):
            raise EvaluationError(f"it holds {dataset.type}s, not {options.type}s")
    except (OSError, EvaluationError) as error:
        raise EvaluationError(f"cannot evaluate {source}: {error}") from error
    return dataset


def _read(path: Path, options: ReadOptions, track: Track[Path]) -> Dataset:
    if not path.exists():
        raise EvaluationError("there is no such file, folder or library")
    if (path / SETTINGS).exists():
        return _read_library(GestureLibrary.open(path), options.type)
    if path.is_dir():
        msr = sorted(path.glob(MSR_FILES))
        return read_msr("MSRGesture3D", track(msr)) if msr else read_folder(path, options, track)
    if path.suffix.lower() != ".npz":
        raise EvaluationError("a data set is a folder or an .npz file")
    return read_npz(path, options.joint)


def _read_library(library: GestureLibrary, wanted: GestureType | None) -> Dataset:
    """Reads the takes of the wanted type, or else of the type that has most gestures."""
    if wanted == "pose":
        raise EvaluationError("poses have one recogniser, and so nothing to compare; measure them with --stream")
    types = (wanted,) if wanted else (type for type, traits in TYPES.items() if traits.has_choice)
    examples = {type: library.examples(type) for type in types}
    type = max(examples, key=lambda type: len({example.name for example in examples[type]}))
    notes = [f"It also has {other}s; see --type." for other, found in examples.items() if found and other != type]
    if 0 < (unnoted := sum(not each.performer for each in examples[type])) < len(examples[type]):
        notes.append(f"Nobody can be left out, since {unnoted} of the takes do not say who made them.")
    takes = (
        Take(f"{each.name}, take {each.take}", each.name, each.performer or None, each.sample)
        for each in examples[type]
    )
    return Dataset.of(library.path.name, type, takes, notes)
