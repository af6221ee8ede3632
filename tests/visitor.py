"""Works the studio as a person does: the simulated one by pointing, or somebody with a mouse."""

import numpy as np

from cave_gestures.engine.input.keyboard import ARM_OUT, ARM_UP
from cave_gestures.geometry import as_point, unit
from cave_gestures.sources.simulator.actor import Steering
from cave_gestures.worker.messages import Perform, Steer

ARM, STEER_SECONDS, CORRECTION = 0.55, 0.15, 0.25


class Visitor:
    def __init__(self, base, cave, until):
        self.base, self.cave, self.studio, self.until = base, cave, cave.studio, until

    @property
    def text(self):
        """All that can be read on the panel."""
        labels = self.cave.room.find_all_matches("cave-studio/**/+TextNode")
        return "\n".join(label.node().get_wtext() for label in labels if not label.is_hidden())

    def read(self, words):
        self.until(lambda: words in self.text)

    def wait(self, seconds):
        began = self.cave.snapshot.time
        self.until(lambda: self.cave.snapshot.time - began >= seconds)

    def hold(self, left=None, right=None, shape=None):
        self.cave.gestures.send(Steer(Steering(left=left, right=right, shape=shape, waits=True)))

    def rest(self):
        self.hold()
        self.until(lambda: self.cave.operator and self.cave.snapshot.pointer is None)

    def pose(self):
        self.hold(ARM_OUT, ARM_UP)

    def perform(self, name, hand="right"):
        self.cave.gestures.send(Perform(name, hand))

    def point_at(self, label):
        """Until the page changes. Like anybody, they correct their aim by where the ray goes."""
        self.until(lambda: label in self.studio.buttons)
        page, target, correction = self.studio.page, np.array(self.studio.buttons[label]), np.zeros(3)

        def aim():
            wanted = unit(target - self.cave.operator.joints["right_shoulder"])
            if ray := self.cave.snapshot.pointer:
                correction[:] += CORRECTION * np.clip(unit(target - ray.origin) - ray.direction, -0.05, 0.05)
            self.hold(right=as_point(ARM * unit(wanted + correction)))
            self.wait(STEER_SECONDS)
            return self.studio.page != page

        self.until(aim)
        self.rest()  # or the next button, if it comes up under the ray, would wait for the arm to move on

    def click(self, *labels):
        for label in labels:
            self.until(lambda label=label: label in self.studio.buttons)
            self.cave.display.under_mouse = lambda at=self.studio.buttons[label]: at
            self.press("mouse1")
            self.cave.display.under_mouse = lambda: None

    def press(self, *keys):
        for key in keys:
            self.base.messenger.send("cave-key" if self.studio.is_open else key, [key] * self.studio.is_open)
            self.base.taskMgr.step()

    def type(self, text):
        for character in text:
            self.base.messenger.send("cave-character", [character])
        self.base.taskMgr.step()

    def record(self, gesture, hand="right"):
        """From the countdown to the saved take."""
        self.read("Make the gesture")
        self.perform(gesture, hand)
        self.until(lambda: not self.studio.page.startswith("Recording"))
