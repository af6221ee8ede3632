"""A synthetic person in the room, seen through a synthetic Kinect v2."""
