"""Looks for a depth sensor on the USB bus, as Linux describes it, without touching its driver."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..sources.drivers import DRIVERS
from .findings import Finding

KINECT_IDS = {"kinect2": {("045e", "02c4"), ("045e", "02d8")}, "kinect1": {("045e", "02ae"), ("045e", "02bf")}}
ORBBEC = "2bc5"
USB3_SPEED = 5000  # Mbit/s
RULES = {
    "kinect2": "libfreenect2's platform/linux/udev/90-kinect2.rules",
    "kinect1": "libfreenect's platform/linux/udev/51-kinect.rules",
    "orbbec": "pyorbbecsdk's shared/99-obsensor-libusb.rules",
    "realsense": "librealsense's config/99-realsense-libusb.rules",
}
USB3_REMEDY = "plug it straight into a USB 3 port, with no hub or extension"


def check_usb(kind: str, root: Path = Path("/")) -> Iterator[Finding]:
    name, bus = DRIVERS[kind].device, root / "sys/bus/usb/devices"
    if not bus.is_dir():
        yield Finding("note", "USB", "not checked: this system has no Linux list of USB devices")
        return
    devices = [device for device in sorted(bus.iterdir()) if _is(kind, device)]
    if not devices:
        yield Finding("warning", "USB", f"no {name} is on the bus", f"check its power, and {USB3_REMEDY}")
    for device in devices:
        label, speed = f"the {name} at port {device.name}", float(_read(device, "speed") or 0)
        faults = []
        if closed := [str(node) for node in _nodes(device, root) if not os.access(node, os.R_OK | os.W_OK)]:
            remedy = f"copy {RULES[kind]} to /etc/udev/rules.d, run `sudo udevadm control --reload`, and replug it"
            faults.append(Finding("failed", "USB", f"you may not open {label}: {', '.join(closed)}", remedy))
        if (
            speed < USB3_SPEED and kind != "kinect1"
        ):  # a RealSense falls back to smaller images, and a Kinect sends none
            detail = f"{label} runs at {speed:g} Mbit/s, which is not USB 3"
            faults.append(Finding("failed" if kind == "kinect2" else "warning", "USB", detail, USB3_REMEDY))
        yield from faults or [Finding("ok", "USB", f"{label} runs at {speed:g} Mbit/s, and you may open it")]


def _read(device: Path, attribute: str) -> str:
    file = device / attribute
    return file.read_text(errors="replace").strip() if file.is_file() else ""


def _is(kind: str, device: Path) -> bool:
    if kind in KINECT_IDS:
        return (_read(device, "idVendor"), _read(device, "idProduct")) in KINECT_IDS[kind]
    return _read(device, "idVendor") == ORBBEC if kind == "orbbec" else "RealSense" in _read(device, "product")


def _nodes(device: Path, root: Path) -> list[Path]:
    """librealsense reads images through Video4Linux, whose nodes have permissions of their own."""
    usb = root / f"dev/bus/usb/{_read(device, 'busnum'):0>3}/{_read(device, 'devnum'):0>3}"
    return [usb, *(root / "dev" / video.name for video in sorted(device.glob("*:*/video4linux/video*")))]
