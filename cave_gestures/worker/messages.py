"""What the render process and the worker say to each other."""

from collections.abc import Callable

from ..errors import CaveError
from ..events import Controls, Hand
from ..frames import Person, Wand
from ..geometry import Point, Pose, Ray
from ..gesture_types import GestureType
from ..library.catalogue import Attempt
from ..notices import Message, Notice
from ..room import Room
from ..sources.simulator.actor import Steering

PYTHON_ERROR = 70  # a worker's exit code; 1 will not do, since Windows gives that to a process that is killed
CANCELLED = "the recording was cancelled"


class WorkerSettings(Message, frozen=True):
    """The first thing that a worker reads. With no `library` it only passes on a tracker's head."""

    room: Room
    source: str
    library: str | None


class SetControls(Message, frozen=True):
    controls: Controls


class Select(Message, frozen=True):
    pressed: bool


class Steer(Message, frozen=True):
    steering: Steering


class Perform(Message, frozen=True):
    name: str
    hand: Hand


class MountSensor(Message, frozen=True):
    """Moves the simulated sensor, and tells nobody."""

    pose: Pose


class Touched(Message, frozen=True):
    """A fist is on this mark now, at about this place in the room as it stands before calibration."""

    mark: str
    place: Point


class Calibrate(Message, frozen=True):
    pass


class SaveCalibration(Message, frozen=True):
    pass


class LibraryCommand(Message, frozen=True):
    """A command that uses the library. Where one has a `name`, None is the background."""


class RecordTake(LibraryCommand, frozen=True):
    """With no `seconds`, it starts and stops with the operator's hands."""

    name: str | None
    seconds: float | None = None
    countdown: float = 0.0
    type: GestureType | None = None
    performer: str = ""


class RecordTest(LibraryCommand, frozen=True):
    """Prompts the operator for each gesture, and saves the marked recording in the exchange folder."""

    performer: str = ""
    rounds: int = 3


class CancelRecording(LibraryCommand, frozen=True):
    """Each recording that was asked for before it fails, with `CANCELLED` for its error."""


class SaveAgain(LibraryCommand, frozen=True):
    pass


class Train(LibraryCommand, frozen=True):
    """Trains the library, or turns to another, and swaps its model in."""

    library: str | None = None


class Browse(LibraryCommand, frozen=True):
    pass


class Inspect(LibraryCommand, frozen=True):
    """Asks for a take to play back, and perhaps for the gesture's review. None is its first take."""

    name: str
    take: int | None
    review: bool


class Export(LibraryCommand, frozen=True):
    pass


class Edit(LibraryCommand, frozen=True):
    """A change after which the library is trained again."""


class Rename(Edit, frozen=True):
    name: str
    new_name: str


class Delete(Edit, frozen=True):
    name: str | None
    take: int | None = None


class Restore(Edit, frozen=True):
    name: str | None
    take: int | None = None


class Mirror(Edit, frozen=True):
    name: str
    new_name: str | None
    take: int | None = None


class Tune(Edit, frozen=True):
    name: str
    sensitivity: float | None
    hand: str | None


class Trim(Edit, frozen=True):
    name: str
    take: int
    span: tuple[float, float] | None


class NotMeant(Edit, frozen=True):
    """With no `attempt`, it is about the last gesture that was sent."""

    attempt: Attempt | None = None


class Meant(Edit, frozen=True):
    """With no `span` it is about the last movement, and with no `name` about the last near miss."""

    name: str | None
    span: tuple[float, float] | None = None


class UndoCorrection(Edit, frozen=True):
    pass


class ChooseRecogniser(Edit, frozen=True):
    type: GestureType
    name: str


class Merge(Edit, frozen=True):
    file: str  # in the exchange folder


Command = (
    SetControls | Select | Steer | Perform | RecordTake | CancelRecording | SaveAgain | Train | Browse | Inspect
    | Export | Rename | Delete | Restore | Mirror | Merge | ChooseRecogniser | MountSensor | Touched
    | Calibrate | SaveCalibration | RecordTest | Tune | Trim | NotMeant | Meant | UndoCorrection
)  # fmt: skip


class Request(Message, frozen=True):
    id: int
    command: Command


class Reply(Message, frozen=True):
    id: int
    error: str | None = None


class TrackingUpdate(Message, frozen=True):
    time: float
    people: tuple[Person, ...]
    operator: int | None
    pointer: Ray | None = None
    button: bool = False  # the source's own select button
    wands: tuple[Wand, ...] = ()


class Trained(Message, frozen=True):
    library: str
    names: tuple[str, ...]
    on_request: bool  # and not because a worker has started


class Compiling(Message, frozen=True):
    """The worker is compiling, as it does once on each computer, and is about this far along."""

    share: float


class Opening(Message, frozen=True):
    """The source is about to be opened, which may hang."""


class Moved(Message, frozen=True):
    warning: str


class Calibrated(Message, frozen=True):
    room: Room


class NoFrames(Message, frozen=True):
    """Sent in place of frames, to show that the worker is alive. With no `problem`, a replay has ended."""

    problem: str | None


class Failed(Message, frozen=True):
    """Starting again would not help."""

    error: str


class Stopped(Message, frozen=True):
    """From the supervisor: the worker is gone, with whatever it had under way."""

    reason: str


Lifecycle = Compiling | Opening | NoFrames | Failed | Stopped
Report = Reply | TrackingUpdate | Trained | Moved | Calibrated | Lifecycle | Notice
Reporter = Callable[[Message], None]


def answer(request: Request, work: Callable[[], None]) -> Reply:
    try:
        work()
    except Exception as error:  # whoever asked is waiting to hear, whatever went wrong
        return Reply(request.id, str(error) if isinstance(error, CaveError) else repr(error))
    return Reply(request.id)
