"""How arrays on devices are taken, with stand-ins whose memory is the host's. test_gpu.py has the real ones."""

import gc
import sys
import weakref
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import planish


class OnDevice(np.ndarray):
    """NumPy could read it, were its word for where it lives not believed."""

    dlpack_device = (2, 0)
    device = SimpleNamespace(id=0)

    def __dlpack_device__(self):
        return self.dlpack_device


class InterfaceOnly:
    def __init__(self, array):
        self.array = array
        self.__cuda_array_interface__ = array.__array_interface__


class Stream:
    ptr = 0


class Device(nullcontext):
    def __init__(self, index):
        super().__init__()
        self.id = index


@pytest.fixture
def cupy(monkeypatch):
    """As much of CuPy as Planish uses."""

    def asarray(value):
        return value if isinstance(value, OnDevice) else np.asarray(getattr(value, "array", value)).view(OnDevice)

    runtime = SimpleNamespace(pointerGetAttributes=lambda address: SimpleNamespace(device=0))
    cuda = SimpleNamespace(Device=Device, runtime=runtime, current=Stream(), get_current_stream=lambda: cuda.current)
    module = SimpleNamespace(ndarray=OnDevice, asarray=asarray, empty=np.empty, cuda=cuda)
    monkeypatch.setitem(sys.modules, "cupy", module)
    return module


@pytest.mark.parametrize(("kind", "called"), [(10, "ROCm"), (8, "Metal"), (99, "of DLPack type 99")])
@pytest.mark.parametrize("name", ["points", "cells", "pinned", "metric"])
def test_another_kind_of_device_is_a_type_error(grid, name, kind, called):
    points, cells = grid()
    arrays = {"points": points, "cells": cells, "pinned": np.zeros(144), "metric": np.ones(144)}
    arrays[name] = arrays[name].view(OnDevice)
    arrays[name].dlpack_device = kind, 0
    for call in planish.smooth, planish.quality, planish.Smoother:
        with pytest.raises(TypeError, match=f"{name} is on the device {called}, which is neither"):
            call(**arrays)


def test_pinned_host_memory_is_the_hosts(grid):
    points, cells = grid()
    pinned = points.view(OnDevice)
    pinned.dlpack_device = 3, 0
    assert_array_equal(planish.smooth(pinned, cells).points, planish.smooth(points, cells).points)


def test_the_cuda_array_interface_alone_is_enough(cupy, grid):
    points, cells = grid()
    result = planish.smooth(InterfaceOnly(points), InterfaceOnly(cells))
    assert type(result.points) is cupy.ndarray
    assert_array_equal(result.points, planish.smooth(points, cells).points)
    with pytest.raises(TypeError, match="cells is on a GPU, but the points are not"):
        planish.smooth(points, InterfaceOnly(cells))


@pytest.mark.parametrize("in_a_cycle", [False, True])
def test_a_smoothers_stream_is_the_last_thing_that_it_releases(cupy, grid, in_a_cycle):
    """The native smoother holds the points until it is gone."""
    points, cells = grid()
    points = cupy.asarray(points)
    released = []
    weakref.finalize(points, released.append, "points")
    weakref.finalize(cupy.cuda.current, released.append, "stream")
    smoother = planish.Smoother(points, cells)
    smoother.owner = smoother if in_a_cycle else None
    del points, cupy.cuda.current
    assert not released
    del smoother
    gc.collect()
    assert released == ["points", "stream"]
