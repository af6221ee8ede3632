"""Runs the demo and the tests that matter most on real Windows Python, under Wine: make windows

It needs Debian's wine, wine64 and xvfb, and micromamba. Any arguments go to pytest in place of the usual tests.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parents[1]
HOME = platformdirs.user_cache_path("cave-gestures") / "wine"
PYTHON, VERSION = HOME / "python", (ROOT / ".python-version").read_text(encoding="utf-8").strip()
PACKAGES = PYTHON / "Lib" / "site-packages"
OPENGL = PACKAGES / "panda3d" / "libpandagl.dll"
TESTS = [
    "tests/test_windows.py",
    "tests/library/test_safety.py",
    "tests/engine/test_cave.py::test_a_killed_worker_is_replaced_and_remembers_the_controls",
    "tests/studio/test_studio.py::test_a_gesture_is_taught_by_arm_alone_and_still_works_after_a_restart",
]
# Wine 8 cannot load pydantic, which a later Typer needs. pip reads the platform markers as Linux when it runs here.
NOT_FOR_WINE = ("typer", "hmmlearn")
FOR_WINE = ["typer==0.19.*", "click==8.2.*", "colorama", "tzdata"]
# Wine starts its desktop for whoever first needs it. Were that a test's child, the desktop would hold its pipes open.
PYTEST = "import ctypes, sys, pytest; ctypes.windll.user32.GetDesktopWindow(); sys.exit(pytest.main())"
VARIABLES = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase,vcruntime140,vcruntime140_1,msvcp140=n,b;mscoree,mshtml,winedbg.exe=",
    "WINEPATH": f"Z:{PYTHON};Z:{PYTHON / 'Library' / 'bin'}",
    "NUMBA_CACHE_DIR": f"Z:{HOME / 'compiled'}",
    "CI": "true",
}


def pip(*arguments: str) -> None:
    platform = ["--platform", "win_amd64", "--python-version", VERSION, "--target", str(PACKAGES)]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *platform, *arguments], check=True)


def install() -> None:
    """Installs Python and what the project needs once, and the project itself each time, as a user would get it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [*project["optional-dependencies"]["natnet"], "pytest", "hypothesis", *FOR_WINE]
    needed = [each for each in project["dependencies"] if not each.startswith(NOT_FOR_WINE)]
    wanted, installed = "\n".join([*needed, *extras]), HOME / "requirements.txt"
    if not installed.exists() or installed.read_text(encoding="utf-8") != wanted:
        create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge", "-p", str(PYTHON)]
        subprocess.run([*create, f"python={VERSION}"], check=True)
        (PYTHON / "DLLs" / "_wmi.pyd").unlink()  # it crashes under Wine, and Python does without it
        pins = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
        (constraints := HOME / "constraints.txt").write_text("\n".join(pin for pin in pins if "typer" not in pin))
        pip("--only-binary", ":all:", "--constraint", str(constraints), *wanted.splitlines())
        installed.write_text(wanted, encoding="utf-8")
    (PACKAGES / "sitecustomize.py").write_text("import _winapi; del _winapi.CopyFile2")  # which Wine 8 lacks
    for hidden in OPENGL.parent.glob("*.hidden"):  # by a run that was killed
        hidden.rename(OPENGL)
    shutil.rmtree(ROOT / "build", ignore_errors=True)  # or files that are gone would be installed again
    pip("--no-deps", "--upgrade", str(ROOT))


def wine(*arguments: str, folder: Path) -> None:
    """Wine's Python needs pipes, and not files, for its input and output."""
    command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", "wine", str(PYTHON / "python.exe"), *arguments]
    pipe, environment = subprocess.PIPE, os.environ | VARIABLES
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as run:
        assert run.stdout
        while chunk := os.read(run.stdout.fileno(), 4096):
            os.write(1, chunk)
    if run.returncode:
        sys.exit(run.returncode)


def main(arguments: list[str]) -> None:
    install()
    # From a folder with only the tests in it, so that they import what was installed.
    (folder := HOME / "project").mkdir(exist_ok=True)
    subprocess.run(
        ["cp", "-ru", *(str(ROOT / each) for each in ("tests", "docs", "pyproject.toml")), folder], check=True
    )
    if not arguments:
        wine("-m", "cave_gestures", "demo", "--seconds", "12", "--screenshot", "demo.png", folder=folder)
        print(f"the demo's picture is {folder / 'demo.png'}")
    # Wine's offscreen OpenGL dies on Xvfb, so the tests draw with Panda3D's software renderer.
    hidden = OPENGL.rename(OPENGL.with_suffix(".hidden"))
    try:
        wine("-c", PYTEST, "--tb=short", *(arguments or TESTS), folder=folder)
    finally:
        hidden.rename(OPENGL)


if __name__ == "__main__":
    main(sys.argv[1:])
