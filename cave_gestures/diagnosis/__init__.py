"""The workings of `cave-gestures doctor` and `cave-gestures monitor`."""
