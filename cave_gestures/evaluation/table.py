"""The results as rows of text, for the terminal and the report alike."""

from collections import Counter

from ..plugins.classifiers import describe
from .results import Evaluation, Result

Rows = list[list[str]]  # the first holds the headings


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"


def result_rows(evaluation: Evaluation) -> Rows:
    tuned = any(result.search for result in evaluation.results)
    rows = [["Recogniser", "Accuracy", "95% interval", "SD", *["Tuning", "Gap", "Chosen"] * tuned, "Training", "Query"]]
    for result in evaluation.results:
        figures = [
            f"{result.accuracy:.1f}%",
            _span(result.interval),
            f"{result.deviation:.1f}",
            *_tuning_cells(result) * tuned,
        ]
        rows.append([result.name, *figures, duration(result.fit_seconds), duration(result.query_seconds)])
    return rows


def _tuning_cells(result: Result) -> list[str]:
    if (search := result.search) is None:
        return ["", "", ""]
    ((usual, times),) = Counter(map(describe, search.chosen)).most_common(1)
    share = f" ({times} of {len(search.chosen)})" * (len(search.chosen) > 1)
    return [f"{search.accuracy:.1f}%", f"{search.gap:+z.1f}", usual + share]


def sweep_rows(evaluation: Evaluation) -> Rows:
    """Empty if there was no sweep."""
    swept = [result for result in evaluation.results if result.sweep]
    rows = [
        [str(points[0].dimensions), *(f"{point.accuracy:.1f}% ({_span(point.interval)})" for point in points)]
        for points in zip(*(result.sweep for result in swept), strict=True)
    ]
    return rows and [["Dimensions", *short_names(swept)], *rows]


def short_names(results: list[Result]) -> list[str]:
    """Returns the names without the words that they all share."""
    words = [result.name.replace(",", "").split() for result in results]
    shared = set(words[0]).intersection(*words)
    return [" ".join(word for word in each if word not in shared) or each[0] for each in words]
