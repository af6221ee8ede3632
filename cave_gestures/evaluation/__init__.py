"""Compares recognisers on a library or a data set."""
