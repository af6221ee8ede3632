"""Turns other programs' files of paths, joints and depth images into recordings."""
