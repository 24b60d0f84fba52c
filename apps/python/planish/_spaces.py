"""The few array operations that differ between NumPy, CuPy and PyTorch.

A call works in the space of its points. On a GPU that is one device and the stream that was current there, so the
library's kernels queue behind the work that made the arrays.
"""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from ._types import Array

Shape: TypeAlias = int | tuple[int, ...]

# DLPack's kinds of device.
_DLPACK_HOST = (1, 3, 11)  # the CPU, and its memory as CUDA and ROCm pin it
_DLPACK_GPU = (2, 13)  # CUDA, and its managed memory
_DLPACK_NAMES = {4: "OpenCL", 7: "Vulkan", 8: "Metal", 10: "ROCm", 14: "oneAPI"}


def _is_tensor(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def _has_dlpack(value: object) -> bool:
    return hasattr(value, "__dlpack_device__")


def _on_gpu(value: Any, name: str) -> bool:
    """Whether the value is in CUDA memory, and not the host's. Refuses any other."""
    if not _has_dlpack(value):
        return hasattr(value, "__cuda_array_interface__")
    kind = int(value.__dlpack_device__()[0])
    if kind not in _DLPACK_HOST + _DLPACK_GPU:
        raise _other_device(name, _DLPACK_NAMES.get(kind, f"of DLPack type {kind}"))
    return kind in _DLPACK_GPU


def _other_device(name: str, device: object) -> TypeError:
    return TypeError(f"{name} is on the device {device}, which is neither the CPU nor a CUDA GPU")


def dtype_of(array: Array) -> str:
    """The element type under NumPy's name for it."""
    return str(getattr(array.dtype, "name", array.dtype)).removeprefix("torch.")


class Space:
    """NumPy arrays, and the base of the other spaces."""

    stream = 0

    def __init__(self, module: Any = np) -> None:
        self.module = module

    def adopt(self, value: Any, name: str) -> Array:
        """The value as an array of this space, sharing its memory where that is possible."""
        if _on_gpu(value, name):
            raise TypeError(f"{name} is on a GPU, but the points are not")
        return np.asarray(value.detach() if _is_tensor(value) else value)

    def writable(self, value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.flags.writeable

    def convert(self, array: Array, dtype: str, copy: bool = False) -> Array:
        """A contiguous array of this type: the same object if it is one already and no copy is asked for."""
        if not array.flags.aligned:
            copy = True
        return array.astype(dtype, order="C", copy=copy)

    def empty(self, shape: Shape, dtype: str) -> Array:
        return self.module.empty(shape, dtype)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Queues the body on this space's stream, after the caller's earlier work and before its later work."""
        yield


class CupySpace(Space):
    """CuPy arrays, and GPU arrays of other libraries as CuPy sees them through DLPack or the CUDA array interface."""

    def __init__(self, module: Any, device: int) -> None:
        super().__init__(module)
        self._device = module.cuda.Device(device)
        with self._device:
            self._stream = module.cuda.get_current_stream()
        self.stream = self._stream.ptr

    def adopt(self, value: Any, name: str) -> Array:
        if not _on_gpu(value, name):
            value = super().adopt(value, name)
        elif _has_dlpack(value) and not isinstance(value, self.module.ndarray):
            value = self.module.from_dlpack(value.detach() if _is_tensor(value) else value)
        return self.module.asarray(value)

    def writable(self, value: Any) -> bool:
        return isinstance(value, self.module.ndarray) and value.device.id == self._device.id

    def convert(self, array: Array, dtype: str, copy: bool = False) -> Array:
        return array.astype(dtype, order="C", copy=copy)

    @contextmanager
    def active(self) -> Iterator[None]:
        with self._device:
            current = self.module.cuda.get_current_stream()
            if current.ptr == self.stream:
                yield
                return
            self._stream.wait_event(current.record())
            with self._stream:
                yield
            current.wait_event(self._stream.record())


class TorchSpace(Space):
    """PyTorch tensors, on the CPU or a GPU."""

    def __init__(self, module: Any, device: Any) -> None:
        super().__init__(module)
        if device.type not in ("cpu", "cuda"):
            raise _other_device("points", device)
        self._device = device
        self._stream = module.cuda.current_stream(device) if device.type == "cuda" else None
        self.stream = 0 if self._stream is None else self._stream.cuda_stream

    def adopt(self, value: Any, name: str) -> Array:
        return self._tensor(value, name).detach().to(self._device)

    def _tensor(self, value: Any, name: str) -> Array:
        if _is_tensor(value):
            return value
        if not _on_gpu(value, name):
            return self.module.from_numpy(np.array(value))
        if _has_dlpack(value):
            return self.module.from_dlpack(value)
        tensor = self.module.as_tensor(value, device="cuda")
        self.module.cuda.synchronize(tensor.device)  # PyTorch does not wait for the stream that the interface names
        return tensor

    def writable(self, value: Any) -> bool:
        return _is_tensor(value) and value.device == self._device and not value.requires_grad

    def convert(self, array: Array, dtype: str, copy: bool = False) -> Array:
        return array.to(getattr(self.module, dtype), copy=copy).contiguous()

    def empty(self, shape: Shape, dtype: str) -> Array:
        return self.module.empty(shape, dtype=getattr(self.module, dtype), device=self._device)

    @contextmanager
    def active(self) -> Iterator[None]:
        if self._stream is None:
            yield
            return
        with self.module.cuda.device(self._device):
            current = self.module.cuda.current_stream()
            if current.cuda_stream == self.stream:
                yield
                return
            self._stream.wait_stream(current)
            with self.module.cuda.stream(self._stream):
                yield
            current.wait_stream(self._stream)


def space_of(points: Any) -> Space:
    if _is_tensor(points):
        if points.is_cuda:
            _on_gpu(points, "points")  # PyTorch for ROCm calls its devices "cuda" too
        return TorchSpace(sys.modules["torch"], points.device)
    if not _on_gpu(points, "points"):
        return Space()
    try:
        cupy = importlib.import_module("cupy")
    except ImportError:
        raise TypeError(f"GPU arrays of type {type(points).__name__} need CuPy to be installed") from None
    if _has_dlpack(points):
        return CupySpace(cupy, points.__dlpack_device__()[1])
    address = points.__cuda_array_interface__["data"][0]  # 0 if the array is empty
    return CupySpace(cupy, cupy.cuda.runtime.pointerGetAttributes(address).device if address else 0)
