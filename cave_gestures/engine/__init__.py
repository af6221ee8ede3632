"""The plugin as a Panda3D program sees it."""
