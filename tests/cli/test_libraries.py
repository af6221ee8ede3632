from tests.synthetic import performance, recording


def test_a_library_is_managed_from_the_command_line(cli, library, tmp_path):
    for n, shown in enumerate(("swipe-left", "swipe-left", "triangle")):
        library.add_take("go-left", recording(performance(shown, place=(n, 0))))
    assert "Remove take 3" in cli("library", "check", "library").stdout
    cli("library", "delete", "library", "go-left", "--take", 3)
    assert "into go-right" in cli("library", "mirror", "library", "go-left").stdout
    assert "listen for gesture-go-left" in cli("library", "rename", "library", "go-left", "Círculo").stdout
    assert "gesture-círculo" in cli("library", "replay", "library", "círculo", "--take", 1).stdout
    cli("library", "export", "library", "out.zip")
    assert "--force" in cli("library", "export", "library", "out.zip", expect=1).stderr
    assert "merged: 4" in cli("library", "merge", "copy", "out.zip").stdout
    cli("library", "lock", "library")
    assert "is locked" in cli("library", "restore", "library", "círculo", "--take", 3, expect=1).stderr
    cli("library", "unlock", "library")
    cli("library", "delete", "library", "go-right")
    listing = cli("library", "list", "library").stdout
    assert "círculo (path): takes 1 2; deleted 3" in listing and "go-right (deleted)" in listing
    assert "restored go-right" in cli("library", "restore", "library", "go-right").stdout


def test_the_studio_runs_alone_on_a_new_library(cli, tmp_path):
    done = cli("studio", "--library", "new", "--offscreen", "--seconds", 1, "--screenshot", "studio.png")
    assert "cave-studio-opened" in done.stdout and (tmp_path / "studio.png").exists()
    assert (tmp_path / "new" / "library.json").exists()
