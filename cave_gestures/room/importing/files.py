"""Opens a file of any of the formats, within limits, and gives the files of the room that it describes."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import tomlkit

from ...errors import RoomError, printable
from ..check_screens import Corners, check_screens
from ..check_windows import check_windows
from ..coverage import check_sensor
from ..description import LARGEST_FILE, Room
from ..finding import Finding
from ..warp import read_limited
from .draft import MOST_UNPACKED, Draft
from .entry import Entry
from .finishing import as_table
from .mpcdi import parse_xml, read_mpcdi
from .ndisplay import read_ndisplay
from .sgct import read_sgct

LARGEST_TEXT, LARGEST_MEMBER = 4 * 2**20, 128 * 2**20


@dataclass(frozen=True)
class Imported:
    """`files` are the room file, last, and those that it names. Nothing has been written yet."""

    room: Room
    files: dict[Path, bytes]
    report: list[str]


def import_room(file: Path, output: Path) -> Imported:
    try:
        with ExitStack() as opened:
            root, read, fetch = _open(file, opened)
            read(root, draft := Draft(output.stem, fetch))
        table = as_table(draft)
        room = Room.from_table(table)
        draft.to_measure += [f"{each.key}: {each.text}" for each in _mistakes(room)]
        report = list(_report(root, draft))
        text = _as_toml(table, [f"Imported from {printable(file.name)}.", *report]).encode()
        if len(text) > LARGEST_FILE:
            raise ValueError(f"the room file would be over {LARGEST_FILE // 2**20} MB")
    except RecursionError as error:
        raise RoomError(f"cannot import {file}: it is nested too deeply") from error
    except (OSError, ValueError, zipfile.BadZipFile, NotImplementedError, zlib.error, EOFError) as error:
        raise RoomError(f"cannot import {file}: {printable(str(error))}") from error
    return Imported(room, {output.with_name(name): data for name, data in draft.files.items()} | {output: text}, report)


def _open(file: Path, opened: ExitStack) -> tuple[Entry, Callable[[Entry, Draft], None], Callable[[str], bytes]]:
    if file.is_file() and zipfile.is_zipfile(file):
        if file.stat().st_size > MOST_UNPACKED:
            raise ValueError(f"an archive may be {MOST_UNPACKED // 2**20} MB at most")
        archive = opened.enter_context(zipfile.ZipFile(file))
        names = [name for name in archive.namelist() if name.lower().endswith(".xml") and "__MACOSX" not in name]
        names = [name for name in names if name.lower().rpartition("/")[2] == "mpcdi.xml"] or names
        if len(names) != 1:
            raise ValueError(f"an MPCDI archive holds one XML file, and this holds {len(names)}")
        folder = names[0][: names[0].rfind("/") + 1]
        root = parse_xml(_member(archive, names[0], LARGEST_TEXT))
        return root, read_mpcdi, lambda name: _member(archive, folder + name.replace("\\", "/").removeprefix("./"))
    data, fetch = read_limited(file, LARGEST_TEXT), partial(_neighbour, file)
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()[:2]
    if start == b"PK":
        raise ValueError("it is a zip archive that is damaged or cut short")
    if start.startswith(b"<"):
        return parse_xml(data), read_mpcdi, fetch
    if file.suffix.lower() == ".cfg":
        raise ValueError("it is nDisplay's older .cfg; import it in Unreal, and export it as .ndisplay")
    try:
        root = Entry(json.loads(data, object_pairs_hook=_without_repeats))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"it is not an MPCDI archive, nor JSON for nDisplay or SGCT: {error}") from error
    if root["nDisplay"]:
        return root, read_ndisplay, fetch
    if root["nodes"]:
        return root, read_sgct, fetch
    raise ValueError("it is JSON with neither nDisplay's `nDisplay` nor SGCT's `nodes`")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and table[key] != value:
            raise ValueError(f"the key {key!r} is given twice, with different values")
        table[key] = value
    return table


def _member(archive: zipfile.ZipFile, name: str, most: int = LARGEST_MEMBER) -> bytes:
    if (member := archive.NameToInfo.get(name)) is None:
        raise ValueError("it is not in the archive")
    # Other methods unpack a whole block before its size can be checked.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise ValueError("the archive must be a plain zip, stored or deflated, with no password")
    if member.file_size > most:
        raise ValueError(f"it unpacks to {member.file_size // 2**20} MB, and may be {most // 2**20} MB at most")
    with archive.open(member) as stream:
        return stream.read(most)


def _neighbour(file: Path, name: str) -> bytes:
    """Only from the file's own folder and below: another path could be anybody's file, or another machine's."""
    relative = PureWindowsPath(name)
    if relative.anchor or ".." in relative.parts or not (path := file.parent.joinpath(*relative.parts)).is_file():
        raise FileNotFoundError(f"{name!r} is not in the file's folder")
    return read_limited(path, LARGEST_MEMBER if path.suffix.lower() in (".pfm", ".png") else 4 * LARGEST_TEXT)


def _mistakes(room: Room) -> list[Finding]:
    """What `room check` will say of it."""
    flat = {name: Corners(*each.corners[[0, 1, 3]]) for name, each in room.screens.items() if name in room.surfaces}
    sizes = {name: each.size for name, each in room.surfaces.items()}
    findings = (
        *check_screens(flat, room.eye, room.sensor.position),
        *check_windows(dict(enumerate(room.windows)), sizes),
        *check_sensor(room),
    )
    return [each for each in findings if each.level != "note"]


def _report(root: Entry, draft: Draft) -> Iterator[str]:
    unread: dict[str, dict[str, None]] = {}
    for pattern, key in root.unread():
        unread.setdefault(pattern, {})[key] = None
    unused = [f"{pattern + ': ' if pattern else ''}{', '.join(keys)}" for pattern, keys in unread.items()]
    parts = {
        "Not carried over:": draft.lost + unused,
        "Assumed, so check:": draft.assumed,
        "Measure:": draft.to_measure,
    }
    for heading, lines in parts.items():
        if lines:
            yield heading
            yield from (f"  {printable(line)}" for line in dict.fromkeys(lines))


def _as_toml(table: dict[str, Any], comments: list[str]) -> str:
    for window in table["windows"]:
        viewports = tomlkit.array()
        for settings in window["viewports"]:
            (viewport := tomlkit.inline_table()).update(settings)
            viewports.append(viewport)
        window["viewports"] = viewports.multiline(len(viewports) > 1)
    document = tomlkit.document()
    document.update(table)
    if "nodes" in table:
        nodes: Any = document["nodes"]
        nodes.multiline(True)
    return "".join(f"# {line}\n" for line in comments) + "\n" + tomlkit.dumps(document)
