"""The C headers and the Fortran modules declare the same things, and their options are the library's."""

import ctypes
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
STEMS = "apps/c/include/planish/planish", "apps/mpi/include/planish/planish_mpi"
HEADER = re.sub(r"/\*.*?\*/", "", "".join((ROOT / f"{stem}.h").read_text() for stem in STEMS), flags=re.S)
MODULE = re.sub(r"!.*", "", "".join((ROOT / f"{stem}.f90").read_text() for stem in STEMS))
TYPES = {
    "size_t": ("integer(c_size_t)", ctypes.c_size_t),
    "int32_t": ("integer(c_int32_t)", ctypes.c_int32),
    "int64_t": ("integer(c_int64_t)", ctypes.c_int64),
    "double": ("real(c_double)", ctypes.c_double),
    "pointer": ("type(c_ptr)", ctypes.c_void_p),
    "function": ("type(c_funptr)", ctypes.c_void_p),
    "planish_statistics": ("type(planish_statistics)", ctypes.c_int64 * 8),
    "planish_assessment": ("type(planish_assessment)", ctypes.c_int64 * 7),
}


def member(declaration):
    if function := re.search(r"\(\*(\w+)\)", declaration):
        return function[1], "function"
    *kind, name = declaration.split()
    return name, "pointer" if "*" in declaration else kind[0]


STRUCTS = {
    name: [member(declaration) for declaration in body.split(";")[:-1]]
    for name, body in re.findall(r"typedef struct (\w+) {(.*?)}", HEADER, re.S)
}


def test_c_and_the_table_have_each_member_of_options_and_no_other():
    source = re.sub(r"//.*", "", (ROOT / "smoothing/include/planish/smooth.hpp").read_text())
    in_cpp = set(re.findall(r"(\w+)(?: = .*|{})?;", re.search(r"struct Options {(.*?)\n};", source, re.S)[1]))
    assert {name for name, _ in STRUCTS["planish_options"]} == in_cpp | {"struct_size", "user_data"}
    in_table = set(re.findall(r'visit\("(\w+)"', (ROOT / "apps/c/option_members.hpp").read_text()))
    assert in_table == in_cpp - {"on_progress"}


def test_no_struct_has_padding():
    """A later member could land in padding at the end, where an old program has no default for it."""
    for name, members in STRUCTS.items():
        fields = [(field, TYPES[kind][1]) for field, kind in members]
        laid_out = type(name, (ctypes.Structure,), {"_fields_": fields})
        assert ctypes.sizeof(laid_out) == sum(ctypes.sizeof(kind) for _, kind in fields), name


def test_fortran_has_the_members_in_order_and_of_the_same_types():
    in_fortran = {
        name: [(field, kind) for kind, fields in re.findall(r"(\S+) :: (.*)", body) for field in fields.split(", ")]
        for name, body in re.findall(r"type, bind\(c\) :: (\w+)(.*?)end type", MODULE, re.S)
    }
    assert "planish_options" in in_fortran
    assert in_fortran == {name: [(field, TYPES[kind][0]) for field, kind in STRUCTS[name]] for name in STRUCTS}


def test_fortran_has_the_constants():
    in_fortran, value = {}, -1
    for enumerator in ", ".join(re.findall(r"enumerator :: (.*)", MODULE)).split(", "):
        name, _, given = enumerator.partition(" = ")
        in_fortran[name.upper()] = value = int(given) if given else value + 1
    assert in_fortran == {name: int(value) for name, value in re.findall(r"(PLANISH_\w+) = (\d+)", HEADER)}
