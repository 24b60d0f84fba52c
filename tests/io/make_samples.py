#!/usr/bin/env python3
"""Writes samples/: one small mesh in every format and encoding, laid out by hand from the specifications.

The plate has 4 x 3 nodes and 12 triangles. Its left column of cells is region 1 and the rest region 2. Three lines
with the tag 7 run along the bottom, nodes 3 and 11 are fixed where the format can say so, and the nodal field is
2x + 3y. Every coordinate is exact as a float. The tent is the plate with its two inner nodes raised, in the formats
that cannot say all of that. The model is the plate as a finite-element model: its two rows of cells are blocks, its
bottom is a side set, and there are node sets of nodes 3 and 11 and of all nodes.
"""

import base64
import lzma
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Rows = Iterable[Sequence[object]]
Section = tuple[str, int, Sequence[int], str, Sequence[Sequence[object]]]

POINTS = [(float(i), float(j)) for j in range(3) for i in range(4)]
POINTS[5:7] = [(1.25, 0.75), (2.375, 1.25)]
TRIANGLES = [t for n in (0, 1, 2, 4, 5, 6) for t in ((n, n + 1, n + 5), (n, n + 5, n + 4))]
REGIONS = [1 if t[0] % 4 == 0 else 2 for t in TRIANGLES]
LINES = [(0, 1), (1, 2), (2, 3)]
FIELD = [2 * x + 3 * y for x, y in POINTS]
XYZ = [(x, y, 0.0) for x, y in POINTS]
TENT = [(x, y, 0.5 if n in (5, 6) else 0.0) for n, (x, y) in enumerate(POINTS)]
CELLS: list[tuple[int, ...]] = [*LINES, *TRIANGLES]
TAGS = [7, 7, 7, *REGIONS]
FIXED = [int(n in (3, 11)) for n in range(12)]


def text(rows: Rows) -> bytes:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def ones(cell: Sequence[int]) -> list[int]:
    return [n + 1 for n in cell]


def encoder(order: str | None) -> Callable[[str, Rows], bytes]:
    """Rows as text or, given a byte order, as the struct layout says."""
    return lambda layout, rows: text(rows) if order is None else b"".join(struct.pack(order + layout, *r) for r in rows)


def gmsh(version: str, order: str | None) -> bytes:
    put = encoder(order)

    def section(name: str, *parts: bytes) -> bytes:
        body = b"".join(parts)
        return f"${name}\n".encode() + body + (b"" if body.endswith(b"\n") else b"\n") + f"$End{name}\n".encode()

    out = section("MeshFormat", text([(version, int(bool(order)), 8)]), put("i", [[1]] if order else []))
    out += section("PhysicalNames", b'1\n1 7 "bottom $EndNodes"\n')
    if version == "2.2":
        out += section("Nodes", b"12\n", put("iddd", [(n + 1, *p) for n, p in enumerate(XYZ)]))
        elements = b""
        for n, (cell, tag) in enumerate(zip(CELLS, TAGS, strict=True)):
            head = (len(cell) - 1, 1, 2, n + 1) if order else (n + 1, len(cell) - 1, 2)
            elements += put(f"{6 + len(cell)}i", [(*head, tag, tag + 10, *ones(cell))])
        out += section("Elements", b"15\n", elements)
        out += section("Periodic", b"1\n0 1 2\nAffine 1 0 0 0 0 1 0 2 0 0 1 0 0 0 0 1\n1\n12 4\n")
    else:
        boxes = [(tag + 10, 0, 0, 0, 3, 2, 0, 1, tag, 0) for tag in (7, 1, 2)]
        out += section("Entities", put("4Q", [(0, 1, 2, 0)]), put("i6dQiQ", boxes))
        numbers = put("Q", [[n + 1] for n in range(12)])
        out += section("Nodes", put("4Q", [(1, 12, 1, 12)]), put("3iQ", [(2, 11, 0, 12)]), numbers, put("3d", XYZ))
        elements = put("4Q", [(15, 15, 1, 15)])
        for n, (cell, tag) in enumerate(zip(CELLS, TAGS, strict=True)):
            elements += put("3iQ", [(len(cell) - 1, tag + 10, len(cell) - 1, 1)])
            elements += put(f"{1 + len(cell)}Q", [(n + 1, *ones(cell))])
        out += section("Elements", elements)
        out += section("Periodic", put("Q3i4Q", [(1, 0, 1, 2, 0, 1, 12, 4)]))
    out += section("NodeData", b'1\n"depth"\n1\n0.0\n3\n0\n1\n12\n', put("id", enumerate(FIELD, 1)))
    return out + section("ElementData", b'1\n"age"\n0\n3\n0\n1\n15\n', put("id", [(n + 1, n / 2) for n in range(15)]))


def medit(version: int, order: str | None, sections: list[Section]) -> bytes:
    """Each section is its name, its code, what follows the count, the layout of a record, and the records."""
    put, whole, link = encoder(order), "q" if version == 4 else "i", "q" if version > 2 else "i"
    out = put("ii", [(1, version)]) if order else text([("MeshVersionFormatted", version)])
    bodies = [("Dimension", 3, put("i", [[2]]))]
    for name, code, head, layout, rows in sections:
        records = put(layout.replace("i", whole).replace("r", "f" if version == 1 else "d"), rows)
        bodies.append((name, code, put(whole + "i" * len(head), [(len(rows), *head)]) + records))
    for name, code, body in [*bodies, ("End", 54, b"")]:
        end = len(out) + 4 + struct.calcsize(link) + len(body) if body else 0
        out += (put("i" + link, [(code, end)]) if order else text([[name]])) + body
    return out


def medit_mesh(version: int, order: str | None) -> bytes:
    sections: list[Section] = [
        ("Vertices", 4, (), "rri", [(*p, 0) for p in POINTS]),
        ("Corners", 13, (), "i", [[4]]),
        ("RequiredVertices", 15, (), "i", [[12]]),
        ("Edges", 5, (), "iii", [(*ones(line), 7) for line in LINES]),
        ("Ridges", 14, (), "i", [[1]]),
        ("Triangles", 6, (), "iiii", [(*ones(t), r) for t, r in zip(TRIANGLES, REGIONS, strict=True)]),
    ]
    return medit(version, order, sections)


def su2() -> bytes:
    rows: list[Sequence[object]] = [["% a plate"], ("NDIME=", 2), ("NELEM=", 12)]
    rows += [(5, *t, n) for n, t in enumerate(TRIANGLES)] + [("NPOIN=", 12)] + [(*p, n) for n, p in enumerate(POINTS)]
    rows += [("NMARK=", 1), ("MARKER_TAG=", "bottom"), ("MARKER_ELEMS=", 3), *((3, *line) for line in LINES)]
    return text([*rows, ("FFD_SURFACE_POINTS=", 2), ("wall", 3, 0.5, 0.5, 0.5), ("wall", 11, 0.5, 1, 0.5)])


def coastal() -> dict[str, bytes]:
    nodes = [(n + 1, *p, FIELD[n]) for n, p in enumerate(POINTS)]
    grid = text([["a plate"], (12, 12, "! elements, nodes"), *nodes])
    grid += text((n + 1, 3, *ones(t)) for n, t in enumerate(TRIANGLES))
    grid += b"1 = open\n4\n4\n1\n2\n3\n4\n1 = land\n2\n1 24 = a weir\n4 12 1.5 1 1\n"
    cards = text([["MESH2D"], *(("E3T", n + 1, *ones(t), REGIONS[n]) for n, t in enumerate(TRIANGLES))])
    cards += text(("ND", *node) for node in nodes) + b'NS 1 2\nNS 3 -4 1\nBEGPARAMDEF\nGM "model"\nENDPARAMDEF\n'
    return {"plate.14": grid, "plate.2dm": cards}


def triangle() -> dict[str, bytes]:
    nodes = text([(12, 2, 1, 1), *((n, *p, FIELD[n], FIXED[n]) for n, p in enumerate(POINTS)), ["# a plate"]])
    return {
        "plate.node": nodes,
        "plate.ele": text([(12, 3, 1), *((n, *t, REGIONS[n]) for n, t in enumerate(TRIANGLES))]),
    }


def obj() -> bytes:
    rows: list[Sequence[object]] = [("mtllib", "tent.mtl"), *(("v", *p, 0.5, 0.25, 1) for p in TENT)]
    rows += [("vt", x / 4, y / 2) for x, y in POINTS] + [("vn", 0, 0, 1)] * 12
    for n, t in enumerate(TRIANGLES):
        if n == 0 or REGIONS[n] != REGIONS[n - 1]:
            rows.append(("g", ("left", "right")[REGIONS[n] - 1]))
        rows.append(("f", *(f"{k}/{k}/{k}" for k in ones(t))))
    return text(rows)


def off() -> bytes:
    nodes = [(*p, 0, 0, 1, 20 * n, 0, 0, 255) for n, p in enumerate(TENT)]
    return text([["CNOFF"], (12, 12, 0), *nodes, *((3, *t) for t in TRIANGLES)])


def ply(order: str | None) -> bytes:
    form = {None: "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    lines = ["ply", f"format {form} 1.0", "comment a tent", "element vertex 12"]
    lines += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
    lines += ["property uchar red", "property double depth", "property short fixed", "element face 12"]
    lines += ["property list uchar ushort vertex_indices", "property int region", "element edge 3"]
    lines += ["property int vertex1", "property int vertex2", "end_header"]
    put = encoder(order)
    out = text([line] for line in lines)
    out += put("6fBdh", [(*p, 0, 0, 1, 20 * n, FIELD[n], FIXED[n]) for n, p in enumerate(TENT)])
    return out + put("B3Hi", [(3, *t, r) for t, r in zip(TRIANGLES, REGIONS, strict=True)]) + put("2i", LINES)


def stl(binary: bool) -> bytes:
    if binary:
        facets = [(0, 0, 1, *flat(TENT[n] for n in t), r) for t, r in zip(TRIANGLES, REGIONS, strict=True)]
        return b"solid tent".ljust(80) + encoder("<")("I", [[12]]) + encoder("<")("12fH", facets)
    out = b""
    for name, part in (("front", TRIANGLES[:6]), ("back", TRIANGLES[6:])):
        loops = [text(("  vertex", *TENT[n]) for n in t) for t in part]
        body = b"".join(b"facet normal 0 0 1\n outer loop\n" + loop + b" endloop\nendfacet\n" for loop in loops)
        out += text([("solid", name)]) + body + text([("endsolid", name)])
    return out


def abaqus() -> bytes:
    def rows(values: Rows) -> str:
        return "".join(", ".join(map(str, row)) + "\n" for row in values)

    elements = [(n + 1, *ones(t)) for n, t in enumerate(TRIANGLES)]
    deck = "*Heading\n a plate\n** a comment\n*Part, name=Plate\n*Node, nset=All\n"
    deck += rows((n + 1, *p) for n, p in enumerate(POINTS))
    deck += f"*Element, type=CPS3,\n elset=front\n{rows(elements[:6])}*Element, type=CPS3\n{rows(elements[6:])}"
    deck += "*Elset, elset=back, generate\n7, 12, 1\n*End Part\n"
    deck += "*Assembly, name=A\n*Instance, name=Plate-1, part=Plate\n*End Instance\n"
    deck += "*Nset, nset=ends, instance=Plate-1\n4, 12,\n*Elset, elset=_S1, internal, instance=Plate-1\n1, 3, 5\n"
    deck += "*Surface, type=ELEMENT, name=bottom\n_S1, S1\n*End Assembly\n"
    return f"{deck}*Step\n*Boundary\nends, 1, 2\n*Temperature\nPlate-1.All, 20.\n*End Step\n".encode()


def exodus() -> bytes:
    """In classic netCDF. Time is not a record here, which makes no difference to a reader."""
    sizes = {"len_name": 8, "time_step": 2, "num_dim": 2, "num_nodes": 12, "num_elem": 12, "num_el_blk": 2}
    sizes |= {"num_el_in_blk1": 6, "num_nod_per_el1": 3, "num_el_in_blk2": 6, "num_nod_per_el2": 18, "num_nod_var": 1}
    sizes |= {"num_node_sets": 2, "num_nod_ns1": 2, "num_side_sets": 1, "num_side_ss1": 3}
    variables: list[tuple[str, str, str, Sequence[object]]] = [
        ("coordx", "num_nodes", "d", [x for x, _ in POINTS]),
        ("coordy", "num_nodes", "d", [y for _, y in POINTS]),
        ("eb_prop1", "num_el_blk", "i", [10, 20]),
        ("eb_names", "num_el_blk len_name", "8s", [b"front", b"back"]),
        ("connect1", "num_el_in_blk1 num_nod_per_el1", "i", flat(map(ones, TRIANGLES[:6]))),
        ("connect2", "num_nod_per_el2", "i", flat(map(ones, TRIANGLES[6:]))),
        ("ebepecnt2", "num_el_in_blk2", "i", [3] * 6),
        ("ns_prop1", "num_node_sets", "i", [1, 2]),
        ("node_ns1", "num_nod_ns1", "i", [4, 12]),
        ("node_ns2", "num_nodes", "i", range(1, 13)),
        ("ss_prop1", "num_side_sets", "i", [7]),
        ("ss_names", "num_side_sets len_name", "8s", [b"bottom"]),
        ("elem_ss1", "num_side_ss1", "i", [1, 3, 5]),
        ("side_ss1", "num_side_ss1", "i", [1, 1, 1]),
        ("name_nod_var", "num_nod_var len_name", "8s", [b"depth"]),
        ("vals_nod_var1", "time_step num_nodes", "d", [*[0] * 12, *FIELD]),
    ]

    def ints(*values: int) -> bytes:
        return struct.pack(f">{len(values)}i", *values)

    def word(name: str) -> bytes:
        return ints(len(name)) + name.encode() + bytes(-len(name) % 4)

    def file(start: int) -> tuple[bytes, bytes]:
        head = b"CDF\1" + ints(0, 10, len(sizes)) + b"".join(word(name) + ints(n) for name, n in sizes.items())
        title = ints(12, 1) + word("title") + ints(2) + word("a header that is longer than the data" * 4)
        head, data = head + title + ints(11, len(variables)), b""
        for name, shape, code, values in variables:
            stored = struct.pack(">" + code * len(values), *values)
            kind = {"connect1": "TRI3", "connect2": "NSIDED"}.get(name)
            head += word(name) + ints(len(shape.split()), *map(list(sizes).index, shape.split()))
            head += ints(12, 1) + word("elem_type") + ints(2) + word(kind) if kind else ints(0, 0)
            head += ints({"8s": 2, "i": 4, "d": 6}[code], len(stored), start + len(data))
            data += stored
        return head, data

    return b"".join(file(len(file(0)[0])))


def flat(rows: Iterable[Sequence[object]]) -> list[object]:
    return [value for row in rows for value in row]


def ends(cells: Sequence[Sequence[int]]) -> list[int]:
    return [sum(map(len, cells[: n + 1])) for n in range(len(cells))]


def legacy(dataset: str, new: bool, order: str | None) -> bytes:
    def array(head: str, code: str, values: Sequence[object]) -> bytes:
        return f"{head}\n".encode() + encoder(order)(code * len(values), [values]) + (b"\n" if order else b"")

    def cells(keyword: str, rows: Sequence[Sequence[int]]) -> bytes:
        if not new:
            counted = flat((len(row), *row) for row in rows)
            return array(f"{keyword} {len(rows)} {len(counted)}", "i", counted)
        offsets = array(f"{keyword} {len(rows) + 1} {len(flat(rows))}\nOFFSETS vtktypeint64", "q", [0, *ends(rows)])
        return offsets + array("CONNECTIVITY vtktypeint64", "q", flat(rows))

    out = f"# vtk DataFile Version {5.1 if new else 4.2}\na plate\n{'BINARY' if order else 'ASCII'}\n".encode()
    out += array(f"DATASET {dataset}\nPOINTS 12 float", "f", flat(XYZ))
    if dataset == "POLYDATA":
        out += cells("LINES", LINES) + cells("POLYGONS", TRIANGLES)
    else:
        out += cells("CELLS", CELLS) + array("CELL_TYPES 15", "i", [2 * len(cell) - 1 for cell in CELLS])
    out += array("CELL_DATA 15\nFIELD FieldData 1\nregion 1 15 int", "i", TAGS)
    out += array("POINT_DATA 12\nSCALARS depth double\nLOOKUP_TABLE default", "d", FIELD)
    return out + array("SCALARS fixed unsigned_char 1\nLOOKUP_TABLE default", "B", FIXED)


def xml(kind: str, form: str, order: str = "<", word: str = "I", compressor: str = "") -> bytes:
    """The form is ascii, binary, or appended as raw or base64."""
    appended = bytearray()
    codes = {"Float32": "f", "Float64": "d", "Int32": "i", "Int64": "q", "UInt8": "B"}

    def array(name: str, number: str, values: Sequence[object], components: int = 1) -> str:
        tag = f'<DataArray type="{number}" Name="{name}" NumberOfComponents="{components}"'
        if form == "ascii":
            return f'{tag} format="ascii">{text([values]).decode()}</DataArray>\n'
        data = struct.pack(order + codes[number] * len(values), *values)
        parts = [struct.pack(order + word, len(data)) + data]
        if compressor:
            squeeze = zlib.compress if compressor == "ZLib" else lzma.compress
            blocks = [squeeze(data[at : at + 128]) for at in range(0, len(data), 128)]
            header = (len(blocks), 128, len(data) % 128, *map(len, blocks))
            parts = [struct.pack(order + word * len(header), *header), b"".join(blocks)]
        stored = b"".join(parts if form == "raw" else map(base64.b64encode, parts))
        if form == "binary":
            return f'{tag} format="binary">{stored.decode()}</DataArray>\n'
        appended.extend(stored)
        return f'{tag} format="appended" offset="{len(appended) - len(stored)}"/>\n'

    def cells(element: str, rows: Sequence[Sequence[int]]) -> str:
        types = array("types", "UInt8", [2 * len(row) - 1 for row in rows]) if element == "Cells" else ""
        lists = array("connectivity", "Int32", flat(rows)) + array("offsets", "Int64", ends(rows))
        return f"<{element}>\n{lists}{types}</{element}>\n"

    poly = kind == "PolyData"
    counts = 'NumberOfLines="3" NumberOfPolys="12"' if poly else 'NumberOfCells="15"'
    out = f'<?xml version="1.0"?>\n<VTKFile type="{kind}" version="1.0" header_type="UInt{32 if word == "I" else 64}"'
    out += f' byte_order="{"Little" if order == "<" else "Big"}Endian"'
    out += f' compressor="vtk{compressor}DataCompressor"' if compressor else ""
    out += f'>\n<{kind}>\n<Piece NumberOfPoints="12" {counts}>\n<PointData Scalars="depth">\n'
    out += f"{array('depth', 'Float64', FIELD)}{array('fixed', 'UInt8', FIXED)}</PointData>\n"
    out += f"<CellData>\n{array('region', 'Int32', TAGS)}</CellData>\n"
    out += f"<Points>\n{array('Points', 'Float32', flat(XYZ), 3)}</Points>\n"
    out += cells("Lines", LINES) + cells("Polys", TRIANGLES) if poly else cells("Cells", CELLS)
    tail = f'<AppendedData encoding="{form}">\n_'.encode() + appended + b"\n</AppendedData>\n" if appended else b""
    return f"{out}</Piece>\n</{kind}>\n".encode() + tail + b"</VTKFile>\n"


def selafin() -> bytes:
    def record(layout: str, *values: object) -> bytes:
        content = struct.pack(">" + layout, *values)
        length = struct.pack(">i", len(content))
        return length + content + length

    rim = [0, 1, 2, 3, 7, 11, 10, 9, 8, 4]
    return b"".join(
        [
            record("80s", b"model".ljust(72) + b"SERAFIN "),
            record("2i", 1, 0),
            record("32s", b"BOTTOM".ljust(16) + b"M".ljust(16)),
            record("10i", 1, 0, 0, 0, 0, 0, 0, 0, 0, 1),
            record("6i", 2000, 1, 1, 0, 0, 0),
            record("4i", 12, 12, 3, 1),
            record("36i", *(n for cell in TRIANGLES for n in ones(cell))),
            record("12i", *(rim.index(n) + 1 if n in rim else 0 for n in range(12))),
            *(record("12f", *axis) for axis in zip(*POINTS, strict=True)),
            record("f", 0),
            record("12f", *FIELD),
        ]
    )


def samples() -> dict[str, bytes]:
    files = {"plate.su2": su2(), "plate.mesh": medit_mesh(2, None), **coastal(), **triangle()}
    for suffix, order in (("", None), ("-little", "<"), ("-big", ">")):
        files |= {f"plate-{version}{suffix}.msh": gmsh(version, order) for version in ("2.2", "4.1")}
    for version, order in ((1, "<"), (2, ">"), (3, "<"), (4, "<")):
        files[f"plate-{version}.meshb"] = medit_mesh(version, order)
    files["size.sol"] = medit(2, None, [("SolAtVertices", 62, (1, 1), "r", [[0.5]] * 12)])
    files["tensor.solb"] = medit(2, "<", [("SolAtVertices", 62, (2, 1, 3), "rrrr", [(f, 4, 1, 9) for f in FIELD])])
    for suffix, order in (("", None), ("-binary", ">")):
        files[f"plate-4.2{suffix}.vtk"] = legacy("UNSTRUCTURED_GRID", False, order)
        files[f"plate-5.1{suffix}.vtk"] = legacy("UNSTRUCTURED_GRID", True, order)
        files[f"plate-polydata{suffix}.vtk"] = legacy("POLYDATA", bool(order), order)
    files |= {"tent.obj": obj(), "tent.off": off(), "tent.stl": stl(False), "tent-binary.stl": stl(True)}
    files |= {"model.inp": abaqus(), "model.exo": exodus(), "model.slf": selafin()}
    files |= {"tent.ply": ply(None), "tent-little.ply": ply("<"), "tent-big.ply": ply(">")}
    grid = "UnstructuredGrid"
    return files | {
        "plate.vtu": xml(grid, "ascii"),
        "plate.vtp": xml("PolyData", "binary"),
        "plate-zlib.vtu": xml(grid, "binary", compressor="ZLib"),
        "plate-raw.vtu": xml(grid, "raw", ">", "Q"),
        "plate-lzma.vtu": xml(grid, "base64", word="Q", compressor="LZMA"),
    }


if __name__ == "__main__":
    for file, content in samples().items():
        (Path(__file__).parent / "samples" / file).write_bytes(content)
