"""Runs libfreenect2, in a process of its own because its pipelines exit or crash when they fail.

Its standard error is a file, which it reads back: the binding says in no other way that a device did not open.
"""

import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

from ... import pipes
from ...errors import CaveError, SensorUnavailable
from ...frames import millimetres
from .. import drivers
from .messages import PIPELINES, Image, Loaded, Open, Refused, Reply, Started

POLL_SECONDS, STOPPING_SECONDS = 0.001, 1.5
OPENING_ERRORS = ("failed to open Kinect", "failed to reset Kinect", "is not connected")


def _check_log() -> None:
    os.lseek(2, 0, os.SEEK_SET)
    lines = os.read(2, 2**20).decode(errors="replace").splitlines()
    for line in (line for line in lines if any(words in line for words in OPENING_ERRORS)):
        raise SensorUnavailable(
            f"the Kinect is found and cannot be opened ({line.strip()[:200]}); "
            "close any other program that uses it, and check the udev rule or driver"
        )


def _stream(driver: Any, order: Open, reply: Callable[[Reply], None], stopping: threading.Event) -> None:
    os.ftruncate(2, os.lseek(2, 0, os.SEEK_SET))
    # The device keeps neither the context nor the listener alive, so both are held here until it is closed.
    context, listener = driver.Freenect2(), driver.SyncMultiFrameListener(driver.FrameType.Depth)
    found = [context.getDeviceSerialNumber(index).decode() for index in range(context.enumerateDevices())]
    if not found:
        _check_log()
    serial = drivers.choose("kinect2", found, order.serial)
    device = context.openDevice(serial.encode(), pipeline=getattr(driver, PIPELINES[order.pipeline])())
    _check_log()  # any use of a device that did not open would crash
    with ExitStack() as cleanup:
        cleanup.callback(device.close)
        device.setIrAndDepthFrameListener(listener)
        device.startStreams(rgb=False, depth=True)
        cleanup.callback(device.stop)
        lens = device.getIrCameraParams()  # empty until the streams have started
        if not (lens.fx > 0 and lens.fy > 0):
            raise SensorUnavailable("the Kinect does not start; check its power and its USB 3 port")
        reply(Started((lens.fx, lens.fy, lens.cx, lens.cy), (lens.k1, lens.k2, lens.p1, lens.p2, lens.k3)))
        while not stopping.wait(POLL_SECONDS):
            if listener.hasNewFrame():  # a default build ignores the timeout of its own wait
                frames = listener.waitForNewFrame()
                image = Image(time.monotonic(), millimetres(frames["depth"].asarray()).tobytes())
                listener.release(frames)
                reply(image)


def _listen(incoming: Iterator[Open], orders: SimpleQueue[Open | None], stopping: threading.Event) -> None:
    for order in incoming:
        orders.put(order)
    stopping.set()
    orders.put(None)
    time.sleep(STOPPING_SECONDS)  # in which the main thread turns the sensor off, unless it is stuck
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, outgoing = pipes.take_standard_pipes()
    reply, orders, stopping = partial(pipes.send, outgoing), SimpleQueue[Open | None](), threading.Event()
    threading.Thread(target=_listen, args=(pipes.receive(incoming, Open), orders, stopping), daemon=True).start()
    pipes.exit_if_frozen()
    try:
        driver = drivers.load("kinect2")
    except CaveError as error:
        reply(Refused(str(error)))
        return
    reply(Loaded([name for name, kind in PIPELINES.items() if hasattr(driver, kind)]))
    for order in iter(orders.get, None):
        try:
            _stream(driver, order, reply, stopping)
        except SensorUnavailable as error:
            reply(Refused(str(error)))


if __name__ == "__main__":
    code = 0
    try:
        with suppress(BrokenPipeError):
            main()
    except Exception:
        traceback.print_exc()
        code = 1
    os._exit(code)  # Python's own exit would wait for the thread that reads standard input
