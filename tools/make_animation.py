"""Make the README's animation, in which the simulated person teaches the demo a Z: python -m tools.make_animation"""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from direct.showbase import ShowBaseGlobal
from direct.showbase.ShowBase import ShowBase
from PIL import Image

from cave_gestures import Cave, GestureLibrary
from cave_gestures.display.renderers import configure_offscreen
from cave_gestures.engine.launch import Launch, launching
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker.messages import Perform, Steer

ROOT, SIZE, STEP = Path(__file__).parents[1], (1280, 320), 0.1


class Film:
    def __init__(self, cave: Cave) -> None:
        self.cave, self.base, self.pictures = cave, ShowBaseGlobal.base, list[Image.Image]()
        self.milliseconds, self._taken = list[int](), 0.0

    def run(self, seconds: float = 0.0, until: Any = lambda: True, filmed: bool = True) -> None:
        end = self.cave.snapshot.time + seconds
        while self.cave.snapshot.time < end or not until():
            if self.cave.gestures.started and self.cave.snapshot.time > end + 60:
                raise TimeoutError(f"stuck on {self.cave.studio.page}, among {list(self.cave.studio.buttons)}")
            self.base.taskMgr.step()
            if filmed and self.cave.snapshot.time - self._taken > STEP:
                self.milliseconds.append(round(1000 * min(self.cave.snapshot.time - self._taken, 3 * STEP)))
                self._taken, shot = self.cave.snapshot.time, self.base.win.get_screenshot()
                self.pictures.append(
                    Image.frombytes("RGB", SIZE, bytes(shot.get_ram_image_as("RGB")), "raw", "RGB", 0, -1)
                )

    def click(self, label: str, seconds: float = 0.6) -> None:
        self.run(until=lambda: label in self.cave.studio.buttons, filmed=False)
        display: Any = self.cave.display
        display.under_mouse = lambda at=self.cave.studio.buttons[label]: at
        self.run(seconds)
        self.base.messenger.send("cave-key", ["mouse1"])
        self.run(0.1, filmed=False)
        display.under_mouse = lambda: None

    def shows(self, words: str) -> bool:
        labels: Any = self.cave.foreground.find_all_matches("**/+TextNode")
        return any(words in each.node().get_wtext() for each in labels if not each.is_hidden())

    def story(self) -> None:
        cave = self.cave
        cave.display.notice, cave.console.head_frozen = None, True
        cave.gestures.send(Steer(Steering(waits=True)))
        self.run(1, lambda: cave.operator, filmed=False)
        self.run(1)
        cave.studio.open()
        self.click("Teach a gesture")
        self.click("Type a name", 0.4)
        for letter in "zed":
            self.base.messenger.send("cave-character", [letter])
            self.run(0.25)
        self.base.messenger.send("cave-key", ["enter"])
        for _ in range(2):
            self.click("Record")
            self.run(until=lambda: self.shows("Make the gesture"), filmed=False)
            cave.gestures.send(Perform("zed", "right"))
            self.run(until=lambda: not str(cave.studio.page).startswith("Recording"))
        self.run(1.5, lambda: "zed" in cave.gestures.names)
        cave.studio.close()
        self.run(0.5, filmed=False)
        cave.gestures.send(Steer(Steering(waits=True)))
        cave.gestures.send(Perform("zed", "right"))
        self.run(until=lambda: any(each.kind == "gesture" for each in cave.snapshot.events), filmed=False)
        self.run(3)


def main() -> None:
    configure_offscreen(SIZE)
    caves: list[Cave] = []
    with tempfile.TemporaryDirectory() as folder:
        GestureLibrary(folder)
        ShowBase.run = lambda self: None  # type: ignore[method-assign]
        with launching(Launch({"room": "three-wall", "library": folder}, caves.append)):
            runpy.run_path(str(ROOT / "scenes/demo.py"))
        (film := Film(caves[0])).story()
        caves[0].destroy()
    film.pictures[0].save(
        ROOT / "docs/teaching.webp",
        save_all=True,
        append_images=film.pictures[1:],
        duration=film.milliseconds,
        quality=70,
    )


if __name__ == "__main__":
    main()
