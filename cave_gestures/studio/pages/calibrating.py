"""Guides somebody round the room's marks, and offers the pose that their touches give."""

from collections.abc import Callable
from functools import partial

from ...calibration.solving import check_marks
from ...calibration.touching import Touch
from ...errors import CalibrationError
from ...geometry import Point
from ...notices import Notice, Solved, StatusText
from ...worker import messages as m
from .. import shapes, theme
from ..canvas import Bar, Canvas
from ..context import Page, StudioContext
from .message import MessagePage, problem_page

WALKING_SECONDS = 3.0  # before a touch can count, so that the arm that pressed the button is not taken for one


def calibration_page(context: StudioContext) -> Page:
    try:
        check_marks(context.room.marks)
    except CalibrationError as error:
        return problem_page(context, str(error))
    words = (
        f"Go to each of the {len(context.room.marks)} marks in turn, face the sensor, and put your fist on it with the"
        " arm held out. Nothing changes until you save."
    )
    return MessagePage(context, "Calibrate the sensor", words, {"Start": partial(_start, context)}, "Not now")


def _start(context: StudioContext) -> None:
    context.push(TouchPage(context))


class TouchPage(Page):
    takes_arm = False
    hint = "The plan shows the room from above, with the front wall at the top."

    def __init__(self, context: StudioContext) -> None:
        super().__init__(context)
        self._touches: dict[str, Point] = {}
        self._touch, self._began = Touch(self._touches.values()), context.time

    @property
    def _mark(self) -> str | None:
        return next((name for name in self.context.room.marks if name not in self._touches), None)

    def draw(self, canvas: Canvas) -> None:
        count = len(self.context.room.marks)
        self.title = f"Mark {min(len(self._touches) + 1, count)} of {count}"
        plan, side = theme.PAGE.columns(1.3, 1.4)
        canvas.box(plan, theme.WELL)
        self._draw_plan(canvas, plan.inset(0.07))
        name, words, bar = side.rows(0.5, 0.4, 0.06)
        canvas.text(name, self._mark or "Solving…", 0.17, theme.GOLD, centred=True)
        canvas.text(words, "Put your fist on it, and keep still." if self._mark else "", centred=True)
        self._bar = Bar(canvas, bar)

    def _draw_plan(self, canvas: Canvas, box: theme.Box) -> None:
        room = self.context.room
        walls = [
            [complex(x, y) for x, y, _ in (*screen.corners, screen.lower_left)] for screen in room.screens.values()
        ]
        marks = {name: complex(x, y) for name, (x, y, _) in room.marks.items()}
        sensor = complex(*room.sensor.position[:2])
        reach = max(max(abs(at.real), abs(at.imag)) for at in (*sum(walls, []), *marks.values(), sensor))  # noqa: RUF017
        self._scale = scale = min(box.width, box.height) / 2 / reach
        canvas.shape([shapes.ribbon([scale * at for at in wall], 0.014) for wall in walls], theme.FAINT, *box.middle)
        canvas.shape([shapes.rounded(0.11, 0.04) + scale * sensor + complex(-0.055, 0.02)], theme.GHOST, *box.middle)
        for name, at in marks.items():
            colour = theme.GOOD if name in self._touches else theme.GOLD if name == self._mark else theme.QUIET
            canvas.shape([shapes.disc(scale * at, 0.04 if name == self._mark else 0.022)], colour, *box.middle)
        self._walker = canvas.shape([], theme.TEXT, *box.middle)

    def update(self, moved: bool) -> None:
        context, operator = self.context, self.context.mirror.operator
        if not moved or (mark := self._mark) is None:
            return
        head = operator.joints.get("head") if operator else None
        shapes.fill(self._walker.node(), [shapes.ring(0.04, 0.012) + self._scale * complex(*head[:2])] if head else [])
        self._touch.see(context.time, operator if context.time - self._began > WALKING_SECONDS else None)
        self._bar.show(self._touch.held)
        if self._touch.place:
            self._touches[mark], context.stale = self._touch.place, True
            context.send(m.Touched(mark, self._touch.place))
            self._touch, self._began = Touch(self._touches.values()), context.time - WALKING_SECONDS / 2
            if self._mark is None:
                context.send(m.Calibrate())

    def hear(self, notice: Notice) -> None:
        context, again = self.context, partial(_start, self.context)
        match notice:
            case StatusText(text, problem=True):
                context.swap(problem_page(context, text, {"Try again": again}))
            case Solved(error_cm, worst, moved_cm, turned, on_floor):
                words = (
                    f"A mark left out is missed by {error_cm:.1f} cm on average, and “{worst}” by most.\n"
                    f"The sensor is {moved_cm:.0f} cm and {turned:.1f}° from where it was thought to be."
                    + ("" if on_floor else "\nIt sees no floor, so the marks alone were used.")
                )
                choices: dict[str, Callable[[], object]] = {
                    "Save": partial(context.send, m.SaveCalibration()),
                    "Try again": again,
                }
                context.swap(MessagePage(context, "Calibration", words, choices, "Discard"))
