"""The keyboard and the mouse."""
