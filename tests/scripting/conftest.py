import pytest

from cave_gestures.testing import cave_scene  # noqa: F401


@pytest.fixture(scope="session")
def cave_showbase(showbase):
    return showbase
