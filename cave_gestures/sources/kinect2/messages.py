"""What the Kinect's source and its driver's process say to each other."""

import msgspec

# libfreenect2's names for its packet pipelines, in the order in which it prefers them, and the binding's classes.
PIPELINES = {
    "gl": "OpenGLPacketPipeline",
    "cuda": "CudaPacketPipeline",
    "cl": "OpenCLPacketPipeline",
    "cpu": "CpuPacketPipeline",
}
SHAPE = (424, 512)
NO_DISPLAY = "there is no display, which OpenGL needs"


class Open(msgspec.Struct, frozen=True):
    serial: str | None
    pipeline: str


class Loaded(msgspec.Struct, frozen=True, tag=True):
    """The pipelines that libfreenect2 was built with."""

    pipelines: list[str]


class Refused(msgspec.Struct, frozen=True, tag=True):
    """The driver does not load, or the device is absent or cannot be opened. No other pipeline would do better."""

    reason: str


class Started(msgspec.Struct, frozen=True, tag=True):
    intrinsics: tuple[float, float, float, float]
    distortion: tuple[float, ...]


class Image(msgspec.Struct, frozen=True, tag=True):
    time: float
    millimetres: bytes


Reply = Loaded | Refused | Started | Image
