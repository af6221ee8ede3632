"""Finds where a depth sensor is in the room, from its floor and a few marks that somebody touches."""
