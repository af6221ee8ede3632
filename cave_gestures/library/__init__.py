"""Taught gestures on disk. `library.GestureLibrary` trains them; `folder` only lists and stores."""
