"""How events reach a scene's handlers."""
