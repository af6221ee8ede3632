"""Where a scene's people and events come from: a worker, a log, or a test."""
