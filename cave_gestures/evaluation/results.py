"""What an evaluation finds, as it is written to JSON. Accuracies are in percent, and times in seconds."""

from msgspec import Struct

from .contenders import Parameters
from .intervals import Interval


class Search(Struct):
    """`accuracy` is what the best setting scored while it was being chosen, and `gap` how far the test fell short."""

    accuracy: float
    gap: float
    chosen: list[Parameters]  # one, or one for each fold
    fits: int
    seconds: float
    busy_seconds: float


class Mistake(Struct):
    take: int
    name: str
    label: str
    answer: str
    times: int
    tests: int


class SweepPoint(Struct):
    dimensions: int
    accuracy: float
    search: Search | None
    interval: Interval


class Result(Struct):
    name: str
    recogniser: str
    parameters: Parameters
    accuracy: float
    interval: Interval  # of 95%, with each take counted once however often it was tested
    deviation: float  # among `scores`
    scores: dict[str, float]  # for each subject, division or fold
    confusion: list[list[int]]  # a row for each true class
    mistakes: list[Mistake]  # the most persistent first
    fit_seconds: float
    query_seconds: float
    search: Search | None
    choice: str = ""  # as a library takes it, with the settings that tuning chose most often
    sweep: list[SweepPoint] = []


class Evaluation(Struct, kw_only=True):
    version: int = 1
    dataset: str
    type: str
    takes: int
    classes: list[str]
    subjects: int | None
    protocol: str
    description: str
    seed: int
    tuning: str | None
    jobs: int
    notes: list[str]
    results: list[Result]

    @property
    def summary(self) -> str:
        people = f" by {self.subjects} subject{'s' * (self.subjects > 1)}" if self.subjects else ""
        return f"{self.takes} {self.type}s of {len(self.classes)} classes{people}; {self.description}."

    @property
    def searches(self) -> list[Search]:
        found = [result.search for result in self.results]
        found += [point.search for result in self.results for point in result.sweep]
        return [search for search in found if search]

    @property
    def search_summary(self) -> str | None:
        if not (searches := self.searches):
            return None
        seconds, busy = sum(each.seconds for each in searches), sum(each.busy_seconds for each in searches)
        text = f"The grid search made {sum(each.fits for each in searches)} fits in {seconds:.1f} s"
        if self.jobs == 1:
            return f"{text}, in one process."
        return f"{text}. {self.jobs} processes did {busy:.1f} s of work: a speed-up of {busy / seconds:.2f}."
