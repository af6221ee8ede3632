"""The process that tracks and recognises, and the supervisor that keeps it running."""
