"""Warnings and errors. Programs go by the code; the words are for people, and may change."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Diagnostic:
    """A warning."""

    message: str
    code: str
    finding: str = field(repr=False)
    """The message without its advice, for a program that has its own names for the options."""


class Error(Exception):
    """The base of Planish's errors. `code` and `finding` are as in a `Diagnostic`."""

    __module__ = "planish"

    def __init__(self, *args: object, code: str = "other", finding: str = "") -> None:
        super().__init__(*args)
        self.code = code
        self.finding = finding or str(self)


class ArgumentError(Error, ValueError):
    """An option or an argument is wrong."""

    __module__ = "planish"


class MeshError(Error, ValueError):
    """The mesh cannot be smoothed."""

    __module__ = "planish"


class FileError(Error, OSError):
    """A file cannot be read or written."""

    __module__ = "planish"


class DeviceError(Error, RuntimeError):
    """There is no GPU, a launch failed, or device memory ran out."""

    __module__ = "planish"
