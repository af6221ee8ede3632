"""The Kinect v2, through pylibfreenect2."""
