"""Every piece, worked by the simulated person's own hands, through depth, the tracker and the worker."""

import pytest
from cave_gestures.scenes.shapes import BALL, solid
from panda3d.core import CardMaker

from cave_gestures.interaction import Fly, Grab, ScaleAndTurn, Select, Teleport
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker.messages import Steer

AHEAD, ASIDE, DOWN = ({"right": at} for at in ((0, 0.5, 0.03), (0.2, 0.46, 0.03), (0, 0.48, -0.17)))
TOGETHER = {"left": (0.02, 0.4, 0), "right": (-0.02, 0.4, 0)}
APART = {"left": (-0.08, 0.32, 0), "right": (0.08, 0.48, 0)}


def test_each_piece_answers_to_a_closing_hand(base, start, until):
    cave, _ = start(room="three-wall", source="simulator")
    thing, chosen = solid(base.render, BALL, 8, (1, 1, 1, 1), (0, 3, 1.5), 1.2), []
    floor = base.render.attach_new_node(CardMaker("floor").generate())
    floor.set_pos_hpr_scale((-50, -50, 0), (0, -90, 0), 100)

    def steer(shape, hands, condition):
        cave.gestures.send(Steer(Steering(shape=shape, waits=True, **hands)))
        until(condition)

    def after(seconds):
        began = cave.snapshot.time
        return lambda: cave.snapshot.time - began > seconds

    def work(piece, done, start, end=None):
        """Opens, closes, and moves. Like anybody, they try again if a hand was misread."""

        def attempt():
            steer("open", start, after(0.7))
            late = after(1.5)
            steer("fist", start, lambda: piece.busy or late())
            late = after(3)
            steer("fist", end or start, lambda: done() or not piece.busy or late())
            return done()

        until(attempt)
        piece.destroy()

    work(Select(cave, thing, chosen.append), lambda: chosen, AHEAD)
    assert chosen[0] == thing
    work(Grab(cave, thing), lambda: thing.get_x() > 0.5, AHEAD, ASIDE)
    work(ScaleAndTurn(cave, thing), lambda: thing.get_sx() > 1.5 and thing.get_h() > 8, TOGETHER, APART)
    work(Teleport(cave, floor), lambda: cave.room.get_y() > 1.5, DOWN)
    assert cave.room.get_z() == pytest.approx(0, abs=1e-3)
    landed = cave.room.get_y()
    work(Fly(cave), lambda: cave.room.get_y() > landed + 0.3, AHEAD)
