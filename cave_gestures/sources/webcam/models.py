"""Gets the pretrained models from their publisher or a folder, and checks each against its hash."""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import platformdirs

from ...atomic import replacing
from ...errors import SourceError

# Google's own wheel, the last that holds the models (Apache-2.0). It is downloaded, and never installed or run.
WHEEL = "mediapipe==0.10.14"
WHEEL_OPTIONS = ("--no-deps", "--only-binary=:all:", "--python-version=3.11", "--platform=manylinux2014_x86_64")
DETECTOR, POSE, HAND = "pose_detection.tflite", "pose_landmark_full.tflite", "hand_landmark_full.tflite"
SHA256 = {
    DETECTOR: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    POSE: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
    HAND: "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
}
LARGEST = 2**24
FOLDER = "CAVE_GESTURES_MODELS"


def usual_folder() -> Path:
    return Path(os.environ.get(FOLDER) or platformdirs.user_cache_path("cave-gestures", appauthor=False) / "models")


def _checked(name: str, content: bytes, origin: object) -> bytes:
    if hashlib.sha256(content).hexdigest() != SHA256[name]:
        raise SourceError(f"{name} in {origin} is damaged, or is not that of {WHEEL}; run `cave-gestures models`")
    return content


def read(folder: Path | None = None) -> dict[str, bytes]:
    """Returns each model's content, by its name."""
    folder, contents = folder or usual_folder(), {}
    for name in SHA256:
        try:
            with (folder / name).open("rb") as file:
                contents[name] = _checked(name, file.read(LARGEST), folder)
        except OSError as error:
            raise SourceError(
                f"the webcam needs {folder / name}: {error.strerror}; `cave-gestures models` downloads it"
            ) from error
    return contents


def _from_wheel(wheel: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(wheel) as packed:
            members = {Path(member).name: member for member in packed.namelist()}
            return {name: _checked(name, packed.open(members[name]).read(LARGEST), wheel) for name in SHA256}
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise SourceError(f"{wheel} is not a wheel of {WHEEL}, or a folder of its models: {error}") from error


def _download() -> dict[str, bytes]:
    """With pip, so that the user's own index and proxy apply."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "pip", "download", "--quiet", *WHEEL_OPTIONS, "--dest", scratch, WHEEL]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise SourceError(
                f"pip cannot download {WHEEL}: {''.join(done.stderr.strip().splitlines()[-1:])}\n"
                "Get any of its wheels in another way, and name it: cave-gestures models FILE.whl"
            )
        return _from_wheel(next(Path(scratch).glob("*.whl")))


def install(origin: Path | None = None) -> Path:
    """Stores the models from a folder, a wheel or else their publisher, and returns where they now are."""
    contents = _download() if origin is None else read(origin) if origin.is_dir() else _from_wheel(origin)
    (folder := usual_folder()).mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        with replacing(folder / name) as file:
            file.write(content)
    return folder
