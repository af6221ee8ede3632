"""Bells made in code, heard from where they hang in the scene."""

import io
import wave
from typing import Any

import numpy as np
from direct.showbase.Audio3DManager import Audio3DManager
from direct.showbase.ShowBase import ShowBase
from panda3d.core import NodePath, VirtualFileMountRamdisk, VirtualFileSystem

RATE, SECONDS, LOWEST = 22050, 1.6, 262.0  # the last is in Hz
PENTATONIC = (0, 2, 4, 7, 9)  # semitones; any of these sound well together
PARTIALS = ((1, 1, 3), (2, 0.4, 5), (3.01, 0.2, 8), (4.2, 0.1, 12))  # pitch, loudness, and rate of dying away
FOLDER = "/cave-bells"


def bell(note: int) -> bytes:
    """A WAV file."""
    time = np.arange(int(RATE * SECONDS)) / RATE
    pitch = LOWEST * 2 ** (note // 5 + PENTATONIC[note % 5] / 12)
    sound = sum(
        loud * np.sin(2 * np.pi * pitch * times * time) * np.exp(-dying * time) for times, loud, dying in PARTIALS
    )
    with wave.open(file := io.BytesIO(), "wb") as written:
        written.setparams((1, 2, RATE, 0, "NONE", ""))
        written.writeframes((9000 * sound * np.minimum(time / 0.005, 1) * (1 - time / SECONDS)).astype("<i2").tobytes())
    return file.getvalue()


class Bells:
    """On a cluster, only the node that `leads` should be heard."""

    def __init__(self, base: ShowBase, heard: bool = True) -> None:
        self._heard = heard
        self._audio: Any = Audio3DManager(base.sfxManagerList[0], base.camera)
        self._audio.setDropOffFactor(0.2)
        self._sounds: dict[int, Any] = {}
        self._files = VirtualFileSystem.get_global_ptr()
        if not self._files.is_directory(FOLDER):
            self._files.mount(VirtualFileMountRamdisk(), FOLDER, 0)

    def ring(self, note: int, at: NodePath[Any]) -> None:
        if not self._heard:
            return
        if note not in self._sounds:
            self._files.write_file(f"{FOLDER}/{note}.wav", bell(note), False)
            self._sounds[note] = self._audio.loadSfx(f"{FOLDER}/{note}.wav")
        self._audio.attachSoundToObject(self._sounds[note], at)
        self._sounds[note].play()
