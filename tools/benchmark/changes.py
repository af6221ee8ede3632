"""Ways to alter a real clip that should not alter which gesture it is."""

import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cave_gestures.geometry import Array, rotation

from .clips import Clip, Mark

Change = Callable[[Clip], Clip]
HANDS = ("left_hand", "right_hand")


def _rng(clip: Clip) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(f"{clip.label} {clip.subject} {clip.trial}".encode()))


def _moved(clip: Clip, move: Callable[[Array], Array]) -> Clip:
    return replace(clip, joints={name: move(path) for name, path in clip.joints.items()})


def unchanged(clip: Clip) -> Clip:
    return clip


def arm_up(clip: Clip) -> Clip:
    """From when a hand is first 20 cm above its rest to when one last is."""
    lifted = np.flatnonzero(np.any([clip.joints[hand][:, 2] > clip.joints[hand][0, 2] + 0.2 for hand in HANDS], axis=0))
    return clip.frames(slice(lifted[0], lifted[-1] + 1)) if len(lifted) > 1 else clip


def only(*names: str) -> Change:
    return lambda clip: replace(clip, joints={name: clip.joints[name] for name in names})


def elsewhere(clip: Clip) -> Clip:
    shift = _rng(clip).uniform(-2, 2, 3)
    return _moved(clip, lambda path: path + shift)


def side_wall(clip: Clip) -> Clip:
    return _moved(clip, lambda path: path @ rotation(90 if clip.trial % 2 else -90))


def walking(clip: Clip) -> Clip:
    """At 0.8 m/s in some direction, rising and falling 2 cm with each step."""
    heading = rotation(_rng(clip).uniform(0, 360))[:, 1]
    stride = np.outer(0.8 * clip.times, heading) + np.outer(0.02 * np.sin(2 * np.pi * 1.8 * clip.times), (0, 0, 1))
    return _moved(clip, lambda path: path + stride)


def body_size(factor: float) -> Change:
    return lambda clip: _moved(clip, lambda path: path * factor)


def speed(factor: float) -> Change:
    return lambda clip: rate(30)(replace(clip, times=clip.times / factor))


def rate(hertz: float) -> Change:
    def resampled(clip: Clip) -> Clip:
        times = np.arange(clip.times[0], clip.times[-1], 1 / hertz)
        spaced = _moved(clip, lambda path: np.stack([np.interp(times, clip.times, axis) for axis in path.T], axis=1))
        return replace(spaced, times=times)

    return resampled


def dropped_frames(clip: Clip) -> Clip:
    return clip.frames(_rng(clip).random(len(clip.times)) > 0.2)


def hands_shifted(clip: Clip) -> Clip:
    """Raised hands are moved about 7 cm along each axis, as when somebody comes back another day."""
    shift, joints = _rng(clip).normal(0, 0.07, 3), dict(clip.joints)
    for hand in HANDS:
        lift = ((joints[hand][:, 2:] - joints[hand][0, 2]) / 0.4).clip(0, 1)
        joints[hand] = joints[hand] + lift * shift
    return replace(clip, joints=joints)


def mirrored(clip: Clip) -> Clip:
    """The other hand, going the other way."""

    def other(name: str) -> str:
        for a, b in (("left", "right"), ("right", "left"), ("_cw", "_ccw"), ("_ccw", "_cw")):
            if a in name:
                return name.replace(a, b)
        return name

    return replace(
        clip, label=other(clip.label), joints={other(name): path * (-1, 1, 1) for name, path in clip.joints.items()}
    )


def in_succession(clips: list[Clip]) -> Clip:
    """One stream in which the arm never comes down: 0.4 s after each clip, the next begins."""
    blend = np.linspace(0, 1, 13)[1:-1, None]
    blend = blend * blend * (3 - 2 * blend)
    parts: dict[str, list[Array]] = {name: [] for name in clips[0].joints}
    marks, frames = [], 0
    for clip in map(arm_up, clips):
        for name, path in clip.joints.items():
            parts[name] += [parts[name][-1][-1] * (1 - blend) + path[0] * blend, path] if frames else [path]
        frames += len(clip.times) + (len(blend) if frames else 0)
        marks.append(Mark((frames - len(clip.times)) / 30, frames / 30, clip.label))
    joints = {name: np.concatenate(paths) for name, paths in parts.items()}
    return replace(clips[0], times=np.arange(frames) / 30, joints=joints, marks=tuple(marks))
