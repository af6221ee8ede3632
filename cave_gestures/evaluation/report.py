"""One HTML file that needs nothing else to be read."""

from base64 import b64encode

import jinja2

from . import charts, sketches
from .dataset import Dataset
from .results import Evaluation
from .table import result_rows, sweep_rows


def _embedded(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__, ".")
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def render(evaluation: Evaluation, data: Dataset) -> str:
    return (
        templates()
        .get_template("report.html")
        .render(
            evaluation=evaluation,
            rows=result_rows(evaluation),
            sweep_rows=sweep_rows(evaluation),
            charts=charts,
            chart=lambda draw, results: _embedded(charts.svg(draw, results), "svg+xml"),
            confusions=lambda result: list(sketches.worst_confusions(data, result)),
            takes=data.takes,
            sketch=lambda take: _embedded(sketches.png(take, data.type == "path"), "png"),
        )
    )
