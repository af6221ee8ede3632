"""A webcam or a video, with the joints found by MediaPipe's pose and hand models."""
