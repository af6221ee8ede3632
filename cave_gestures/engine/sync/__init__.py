"""Keeps a scene in step with a cluster's other nodes, or with a run log."""
