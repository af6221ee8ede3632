import pytest
from cave_gestures.scenes.shapes import BALL, solid
from panda3d.core import CardMaker


@pytest.fixture
def scene(cave_scene):
    """An empty one, with an operator whose arms hang."""
    rehearsal = cave_scene(room="three-wall")
    rehearsal.move()
    return rehearsal


@pytest.fixture(params=[((0, 0, 0), 0, 1), ((30, -12, 4), 130, 2.5)], ids=["at home", "navigated"])
def room(request, scene):
    place, heading, scale = request.param
    scene.cave.room.set_pos_hpr_scale(place, (heading, 0, 0), scale)
    return scene.cave.room


@pytest.fixture
def ball(scene):
    """Makes one that belongs to the world. Its place and size are as seen from the room."""

    def make(*at, size=0.4):
        node = solid(scene.cave.room, BALL, 8, (1, 1, 1, 1), at, size)
        node.wrt_reparent_to(scene.base.render)
        return node

    return make


@pytest.fixture
def slab(scene):
    """Makes a square of ground that faces up, or with a pitch of 0, a wall that faces the room."""
    ground = scene.base.render.attach_new_node("ground")

    def make(*at, half=20, pitch=-90):
        maker = CardMaker("slab")
        maker.set_frame(-half, half, -half, half)
        ground.attach_new_node(maker.generate()).set_pos_hpr_scale(scene.cave.room, at, (0, pitch, 0), 1)
        return ground

    return make
