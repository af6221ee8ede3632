"""Rooms, gesture libraries and the tracker's model."""
