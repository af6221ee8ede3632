"""The `cave-gestures` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

from .app import main

__all__ = ["main"]
