"""Runnable scenes that use only the public API."""
