"""Measures a library on continuous recordings, with the pipeline that runs live."""
