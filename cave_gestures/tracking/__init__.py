"""Finds people and their joints in depth images, and chooses the operator."""
