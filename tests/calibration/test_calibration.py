import math

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import Pipeline, Room
from cave_gestures.builtin import built_in
from cave_gestures.calibration.solving import solve
from cave_gestures.calibration.touching import Touch
from cave_gestures.errors import CalibrationError, RoomError
from cave_gestures.geometry import Pose, angle_between, as_point
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.sources.simulator.simulator import Simulator
from cave_gestures.worker import messages as m
from cave_gestures.worker.calibrator import Calibrator
from tests.visitor import Visitor

MARKS = {"stand": (-0.2, 0.2, 1.2), "tripod": (0.9, 0.15, 1.3), "post": (-0.15, -0.5, 1.45), "lamp": (1.0, -0.5, 1.15)}
MORE_MARKS = MARKS | {"tripod": (0.85, 0.05, 1.3), "pole": (0.4, 0.25, 1.45), "bench": (0.45, -0.5, 1.3)}
TRUE = Pose((0.3, 1.5, 2.3), (172.0, -25.0, 2.0))
NO_PLANES = np.empty((0, 4))


def room_file(folder, preset="three-wall", points=MARKS):
    marks = "".join(f"{name} = {list(at)}\n" for name, at in points.items())
    (file := folder / "lab.toml").write_text(f"{built_in('rooms')[preset].read_text()}\n[marks]  # by tape\n{marks}")
    return file


def knocked(pose, metres=(0.12, -0.04, -0.1), degrees=(-6, 3, 2)):
    return Pose(as_point(np.add(pose.position, metres)), as_point(np.add(pose.hpr, degrees)))


def marked(marks):
    return msgspec.structs.replace(Room.load("desktop"), marks=marks)


def as_seen(marks, pose=TRUE):
    return {name: np.subtract(at, pose.position) @ pose.axes for name, at in marks.items()}


def floor_from(pose):
    return np.array([[*pose.axes[2], pose.position[2]]])


@given(st.integers(-180, 180), st.integers(-40, 10), st.integers(-10, 10), st.booleans())
def test_exact_touches_give_the_exact_pose(heading, pitch, roll, floor_in_view):
    true = Pose(TRUE.position, (heading, pitch, roll))
    found = solve(
        as_seen(MARKS, true), marked(MARKS), floor_from(true) if floor_in_view else NO_PLANES, Pose(hpr=(0, -15, 0))
    )
    assert found.pose.position == pytest.approx(true.position) and angle_between(found.pose, true) < 1e-3
    assert found.error < 1e-6 and found.on_floor == floor_in_view


def test_the_error_is_that_of_a_mark_left_out():
    marks = MARKS | {"extra": (0.4, -0.1, 1.0)}
    found = solve(as_seen(marks | {"extra": (0.5, -0.1, 1.0)}), marked(marks), floor_from(TRUE), TRUE)
    assert found.worst == "extra" and found.error > 0.1 / len(marks)


@pytest.mark.parametrize("planes", [floor_from(TRUE), NO_PLANES])
def test_lines_mirrors_and_muddles_are_refused(planes):
    in_line = {name: (0.3 * n, 0.1 * n, 1 + 0.4 * (n % 2)) for n, name in enumerate(MARKS)}
    mirrored = {name: (-x, y, z) for name, (x, y, z) in MARKS.items()}
    for touched, marks, why in (
        (in_line, in_line, "marks lie in one line"),
        (dict.fromkeys(MARKS, (0, 0, 1)), MARKS, "touches lie in one line"),
        (MARKS, mirrored, "mirror image"),
        (MARKS, MARKS | {"lamp": (1.9, -0.5, 1.15)}, "miss the marks by"),
        (MARKS, dict(list(MARKS.items())[:3]), "at least 4"),
    ):
        with pytest.raises(CalibrationError, match=why):
            solve(as_seen(touched), marked(marks), planes, TRUE)


class Lab:
    """A worker's calibration, without its clock."""

    def __init__(self, file, true_pose):
        self.room, self.reports = Room.load(file), []
        self.simulator, self.pipeline = Simulator(self.room, real_time=False), Pipeline(room=self.room)
        self.simulator.mount(true_pose)
        self.calibrator, self.frames = (
            Calibrator(self.room, self.pipeline, self.reports.append),
            self.simulator.frames(),
        )

    def step(self):
        self.pipeline.push(frame := next(self.frames))
        self.calibrator.see(frame)
        return frame.time

    def calibrate(self):
        touches = {}
        for name, at in self.room.marks.items():
            self.simulator.actor.steer(Steering(touch=at, shape="fist"))
            touch = Touch(touches.values())
            for _ in range(300):
                touch.see(self.step(), self.pipeline.operator)
                if touch.place:
                    break
            touches[name] = touch.place
            self.calibrator.touch(name, touch.place)
        self.calibrator.solve()
        self.calibrator.save()

    def warnings(self):
        for _ in range(75):
            self.step()
        return [report.warning for report in self.reports if isinstance(report, m.Moved)]


@pytest.mark.parametrize("preset", ["three-wall", "desktop"])
def test_it_finds_the_simulators_pose_and_later_notices_a_knock(tmp_path, preset):
    written = (file := room_file(tmp_path, preset, MORE_MARKS)).read_bytes()
    lab = Lab(file, true := knocked(Room.load(file).sensor))
    lab.calibrate()
    found = Room.load(file).sensor
    assert math.dist(found.position, true.position) < 0.02 and angle_between(found, true) < 1
    assert 0 < lab.reports[0].error_cm < 5 and file.read_bytes() == written and lab.pipeline.sensor == found
    assert Lab(file, true).warnings() == []
    assert "the floor is 3." in Lab(file, knocked(true, (0, 0, 0), (0, 3, 0))).warnings()[0]
    assert "a wall is" in Lab(file, knocked(true, (0, 0, 0), (4, 0, 0))).warnings()[0]

    file.write_text(file.read_text().replace("hpr = [180.0", "hpr = [170.0"))
    assert Room.load(file).sensor.hpr[0] == 170


@pytest.mark.parametrize(("text", "why"), [("{", "cannot use the calibration"), ('{"version": 2}', "version 2")])
def test_a_calibration_that_cannot_be_read_is_named(tmp_path, text, why):
    (tmp_path / "lab.calibration.json").write_text(text)
    with pytest.raises(RoomError, match=why):
        Room.load(room_file(tmp_path))


def test_the_studio_guides_it_and_the_running_scene_uses_it_at_once(base, start, until, tmp_path):
    cave, _ = start(room=(file := room_file(tmp_path)))
    visitor, true = Visitor(base, cave, until), knocked(cave.layout.sensor)
    cave.gestures.send(m.MountSensor(true))
    visitor.studio.open()
    visitor.click("Calibrate", "Start")
    for number, at in enumerate(MARKS.values(), 1):
        visitor.read(f"Mark {number} of 4")
        cave.gestures.send(m.Steer(Steering(touch=at, shape="fist")))
    visitor.read("A mark left out is missed by")
    assert math.dist(cave.operator.joints["right_hand"], at) > 0.15 and Room.load(file).calibration is None
    visitor.click("Save")
    until(lambda: math.dist(cave.operator.joints["right_hand"], at) < 0.06)
    assert angle_between(Room.load(file).sensor, true) < 2
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(Room.load(file)), type=Room) == Room.load(file)
