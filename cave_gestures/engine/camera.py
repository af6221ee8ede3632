"""Ties ShowBase's camera to the head, so that whatever hangs on it follows: skies, lights and the listener."""

import logging
from contextlib import ExitStack
from typing import Any

from panda3d.core import AsyncTask, ConfigVariableDouble, LVector3, NodePath, TransformState

from ..errors import CaveError
from ..geometry import Point

log = logging.getLogger("cave_gestures")

# Sorts of tasks. A cluster shares the room's place at 48, drawing is at 50, and 3D sound is placed at 51.
BEFORE_SHARING, BEFORE_DRAWING, AFTER_SOUND = 47, 49, 53


def hang_on_head(base: Any, head: NodePath[Any], undo: ExitStack) -> None:
    camera, warned = base.camera, False

    def hold(_: object) -> int:
        nonlocal warned
        if not camera.get_transform().is_identity() or camera.get_parent() != head:
            if not warned:
                log.warning("base.camera follows the head; move cave.room, or call init(camera_moves_room=True)")
            warned = True
            camera.reparent_to(head)
            camera.clear_transform()
        return AsyncTask.DS_cont

    if (trackball := getattr(base, "mouse2cam", None)) and trackball.has_parent():
        undo.callback(trackball.reparent_to, trackball.get_parent())
        base.disable_mouse()
    undo.callback(camera.set_transform, camera.get_transform())
    undo.callback(camera.reparent_to, camera.get_parent())
    camera.reparent_to(head)
    camera.clear_transform()
    undo.callback(base.taskMgr.add(hold, "cave-camera", sort=BEFORE_SHARING).remove)


def carry_room(base: Any, room: NodePath[Any], head: NodePath[Any], eye: Point, undo: ExitStack) -> None:
    """Puts the room's resting `eye` where the scene has put its camera, which is lent to the head only for drawing."""
    scale = ConfigVariableDouble("cave-units-per-metre", 1).value
    if not 1e-6 < scale < 1e9:
        raise CaveError(f"cave-units-per-metre is {scale}, and must be the number of the scene's units in a metre")
    about_eye, lent = (
        TransformState.make_pos_hpr_scale(LVector3(*eye) * -scale, (0, 0, 0), LVector3(scale)),
        list[TransformState](),
    )

    def carry(_: object) -> int:
        parent = room.get_parent()
        pose = TransformState.make_pos_quat_scale(base.cam.get_pos(parent), base.cam.get_quat(parent), LVector3(1))
        room.set_transform(pose.compose(about_eye))
        return AsyncTask.DS_cont

    def lend(_: object) -> int:
        lent.append(base.camera.get_transform())
        base.camera.set_pos(room, base.camera.get_pos(room) + head.get_pos() - base.cam.get_pos(room))
        return AsyncTask.DS_cont

    def give_back(_: object = None) -> int:
        if lent:
            base.camera.set_transform(lent.pop())
        return AsyncTask.DS_cont

    undo.callback(give_back)
    for task, sort in ((carry, BEFORE_SHARING), (lend, BEFORE_DRAWING), (give_back, AFTER_SOUND)):
        undo.callback(base.taskMgr.add(task, "cave-camera", sort=sort).remove)
