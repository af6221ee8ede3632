"""The recognisers that can name a library's gestures, and their parameters as typed: TrajectorySVM:C=10."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from ..atomic import write_json
from ..builtin import user_folder
from ..errors import PluginError, nearest_name
from ..gesture_types import SPOTTER, TYPES, GestureType
from . import loading

BUILT_IN = {name for traits in TYPES.values() for name in traits.recognisers}
WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
LONGEST_CHOICE = 1000

Parameters = dict[str, Any]


class Choice(NamedTuple):
    """A recogniser with its parameters. `name` is a built-in one's, an entry point's, or a module:Class."""

    name: str
    parameters: Parameters

    def __str__(self) -> str:
        return f"{self.name}:{describe(self.parameters, ',')}".removesuffix(":")

    def unfitted(self, folder: str | None = None) -> Any:
        """The estimator. A module:Class is looked for in `folder`, or else where the user has allowed it."""
        reference = f"recognizers:{self.name}" if self.name in BUILT_IN else _entry_points().get(self.name, self.name)
        kind = loading.load(reference, folder or allowed().get(self.name))
        if not (isinstance(kind, type) and all(hasattr(kind, method) for method in ("fit", "predict", "get_params"))):
            raise PluginError(f"{self.name} is not a scikit-learn estimator: it needs fit, predict and get_params")
        try:
            known = sorted(kind().get_params(deep=False))
        except TypeError as error:
            raise PluginError(f"each parameter of {self.name} needs a default: {error}") from error
        for name in (name for name in self.parameters if name not in known):
            hint = f"; the nearest is {nearest_name(name, known)}, among {', '.join(known)}" * bool(known)
            raise PluginError(f"{self.name} has no parameter {name!r}{hint}")
        return kind(**self.parameters)

    def estimator(self, type: GestureType, folder: str | None = None) -> Any:
        """One that takes samples of that type as they come, whatever their sizes."""
        estimator = self.unfitted(folder)
        if not TYPES[type].has_choice or type not in getattr(estimator, "gesture_types", TYPES):
            raise PluginError(f"{self.name} does not recognise a {type}")
        if self.name in BUILT_IN or getattr(estimator, "raw_samples", False):
            return estimator
        from recognizers.features import on_features  # slow to load, and the render process never fits

        return on_features(estimator, type)


def _entry_points() -> dict[str, str]:
    return loading.installed(loading.RECOGNISERS)


def describe(parameters: Parameters, separator: str = ", ") -> str:
    words = {True: "true", False: "false", None: "none"}
    return separator.join(
        f"{name}={words[value] if value is None or isinstance(value, bool) else value}"
        for name, value in parameters.items()
    )


def parse_values(text: str, fold_case: bool = True) -> dict[str, list[Any]]:
    """Reads NAME=VALUE,NAME=ONE/ANOTHER."""
    choices: dict[str, list[Any]] = {}
    for part in filter(str.strip, text.split(",")):
        name, _, values = map(str.strip, part.partition("="))
        if not all((name, *map(str.strip, values.split("/")))):
            raise PluginError(f"write settings as NAME=VALUE,NAME=ONE/ANOTHER; {part!r} in {text!r} is not so")
        if name in choices:
            raise PluginError(f"{name} is set twice in {text!r}; write alternatives as {name}=ONE/ANOTHER")
        choices[name] = [_value(value.strip().lower() if fold_case else value.strip()) for value in values.split("/")]
    return choices


def _value(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return WORDS.get(text.lower(), text)


def split(text: str, type: GestureType) -> tuple[str, dict[str, list[Any]]]:
    """A recogniser's name as it is properly spelt, and the values typed for each parameter. Nothing is imported."""
    if len(text) > LONGEST_CHOICE:
        raise PluginError(f"a recogniser and its parameters may have {LONGEST_CHOICE} characters at most")
    typed, _, rest = text.strip().partition(":")
    folded = typed.strip().lower().replace("-", "").replace("_", "")
    built_in = next((name for name in BUILT_IN if name.lower() == folded), None)
    if (reference := loading.split_reference(text.strip())) and not built_in:
        return reference[0], parse_values(reference[1], fold_case=False)
    if built_in and built_in not in TYPES[type].recognisers:
        raise PluginError(f"{typed!r} does not recognise a {type}; choose from {', '.join(TYPES[type].recognisers)}")
    return built_in or typed.strip(), parse_values(rest, fold_case=bool(built_in))


def parse(text: str, type: GestureType) -> Choice:
    name, values = split(text, type)
    for parameter in (parameter for parameter, each in values.items() if len(each) > 1 or name == SPOTTER):
        raise PluginError(
            f"{parameter} cannot be set so: a library keeps one value for each, and none for the {SPOTTER}"
        )
    return Choice(name, {parameter: value for parameter, (value,) in values.items()})


def check_known(name: str, type: GestureType) -> None:
    if not (name in BUILT_IN or ":" in name or name in _entry_points()):
        known = ", ".join((*TYPES[type].recognisers, *_entry_points()))
        raise PluginError(f"{name!r} does not recognise a {type}; choose from {known}, or a module:Class")


def plugins_for(type: GestureType) -> Iterator[str]:
    """The plug-ins that are installed or allowed, and that load and recognise that type. It imports them all."""
    for name in sorted({*_entry_points(), *allowed()}):
        with suppress(PluginError):
            Choice(name, {}).estimator(type)
            yield name


def may_use(name: str) -> bool:
    """A library may have come from anybody, so a module that it names is imported only if the user has named it too."""
    return name in BUILT_IN or name in _entry_points() or name in allowed()


def allowed() -> dict[str, str | None]:
    """Each module:Class that this user has chosen, and the folder in which it was found unless it is installed."""
    try:
        return msgspec.json.decode((user_folder() / "plugins.json").read_bytes(), type=dict[str, str | None])
    except OSError, ValueError:
        return {}


def find_folder(name: str) -> str | None:
    """Where a module:Class that the user has just named is: where it can be found now, or else where it was before."""
    try:
        return loading.folder_of(name) if ":" in name else None
    except PluginError:
        if name not in (known := allowed()):
            raise
        return known[name]


def allow(reference: str, folder: str | None) -> None:
    user_folder().mkdir(parents=True, exist_ok=True)
    write_json(user_folder() / "plugins.json", allowed() | {reference: folder})
