"""The few array operations that differ between NumPy, CuPy and PyTorch.

A call works in the space of its points. On a GPU that is one device and the stream that was current there, so the
library's kernels queue behind the work that made the arrays.
"""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ._types import Array

_DLPACK_GPU = (2, 13)  # kDLCUDA, kDLCUDAManaged


def _is_tensor(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def _on_gpu(value: Any) -> bool:
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in _DLPACK_GPU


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
        if _on_gpu(value):
            raise TypeError(f"{name} is on a GPU, but the points are not")
        return np.asarray(value.detach() if _is_tensor(value) else value)

    def writable(self, value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.flags.writeable

    def convert(self, array: Array, dtype: str, copy: bool = False) -> Array:
        """A contiguous array of this type: the same object if it is one already and no copy is asked for."""
        if not array.flags.aligned:
            copy = True
        return array.astype(dtype, order="C", copy=copy)

    def empty(self, length: int, dtype: str) -> Array:
        return self.module.empty(length, dtype)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Queues the body on this space's stream, after the caller's earlier work and before its later work."""
        yield


class CupySpace(Space):
    """CuPy arrays, and GPU arrays of other libraries as CuPy sees them through DLPack."""

    def __init__(self, module: Any, device: int) -> None:
        super().__init__(module)
        self._device = module.cuda.Device(device)
        with self._device:
            self._stream = module.cuda.get_current_stream()
        self.stream = self._stream.ptr

    def adopt(self, value: Any, name: str) -> Array:
        if not _on_gpu(value):
            value = super().adopt(value, name)
        elif not isinstance(value, self.module.ndarray):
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
            raise TypeError(f"points is on the device {device}, which is neither the CPU nor a CUDA GPU")
        self._device = device
        self._stream = module.cuda.current_stream(device) if device.type == "cuda" else None
        self.stream = 0 if self._stream is None else self._stream.cuda_stream

    def adopt(self, value: Any, name: str) -> Array:
        if not _is_tensor(value):
            value = self.module.from_dlpack(value) if _on_gpu(value) else self.module.from_numpy(np.array(value))
        return value.detach().to(self._device)

    def writable(self, value: Any) -> bool:
        return _is_tensor(value) and value.device == self._device and not value.requires_grad

    def convert(self, array: Array, dtype: str, copy: bool = False) -> Array:
        return array.to(getattr(self.module, dtype), copy=copy).contiguous()

    def empty(self, length: int, dtype: str) -> Array:
        return self.module.empty(length, dtype=getattr(self.module, dtype), device=self._device)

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
        return TorchSpace(sys.modules["torch"], points.device)
    if not _on_gpu(points):
        return Space()
    try:
        cupy = importlib.import_module("cupy")
    except ImportError:
        raise TypeError(f"GPU arrays of type {type(points).__name__} need CuPy to be installed") from None
    return CupySpace(cupy, points.__dlpack_device__()[1])
