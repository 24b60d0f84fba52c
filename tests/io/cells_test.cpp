// Second-order cells, polygons and surfaces, in the formats that have them.
#include "io/text.hpp"
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

/// A square of 3 x 3 nodes, row by row. Each line has `before` and `after` round x and y; a '#' is the node's number.
std::string nine_nodes(const std::string& before, const std::string& after) {
  std::string text;
  for (int node = 0; node < 9; ++node) {
    text += replaced_all(before, "#", std::to_string(node + 1)) + std::to_string(node % 3) + ' ' +
            std::to_string(node / 3) + after + '\n';
  }
  return text;
}

std::string legacy_square(const std::string& cells) {
  return "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 9 double\n" + nine_nodes("", " 0") +
         cells + '\n';
}
std::string gmsh_square(const std::string& elements) {
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n9\n" + nine_nodes("# ", " 0") + "$EndNodes\n$Elements\n" +
         elements + "\n$EndElements\n";
}
std::string medit_square(const std::string& cells) {
  return "Dimension 2\nVertices 9\n" + nine_nodes("", " 0") + cells + "\nEdgesP2 1\n1 3 2 7\nEnd\n";
}
std::string su2_square(const std::string& cells, const std::string& line) {
  return "NDIME= 2\nNPOIN= 9\n" + nine_nodes("", "") + cells + "\nNMARK= 1\nMARKER_TAG= a\nMARKER_ELEMS= 1\n" + line;
}
std::string sms_square(const std::string& cells) {
  return "MESH2D\n" + nine_nodes("ND # ", " 0") + cells + "\nE3L 9 1 2 3 7\n";
}

const Ints two_triangles{0, 2, 8, 1, 5, 4, 0, 8, 6, 4, 7, 3};
const Ints quad8{0, 2, 8, 6, 1, 5, 7, 3};
const Ints quad9{0, 2, 8, 6, 1, 5, 7, 3, 4};

}  // namespace

TEST_CASE("second-order cells get VTK's order, and are written as they came") {
  const std::pair<std::string, Ints> files[] = {
      {legacy_square("CELLS 3 18 6 0 2 8 1 5 4 6 0 8 6 4 7 3 3 0 2 1\nCELL_TYPES 3 22 69 21"), two_triangles},
      {legacy_square("CELLS 2 13 3 0 2 1 8 0 2 8 6 1 5 7 3\nCELL_TYPES 2 68 23"), quad8},
      {legacy_square("CELLS 2 14 3 0 2 1 9 0 2 8 6 1 5 7 3 4\nCELL_TYPES 2 21 70"), quad9},
      {gmsh_square("3\n1 8 1 7 1 3 2\n2 9 0 1 3 9 2 6 5\n3 9 0 1 9 7 5 8 4"), two_triangles},
      {gmsh_square("2\n1 8 1 7 1 3 2\n2 16 0 1 3 9 7 2 6 8 4"), quad8},
      {gmsh_square("2\n1 8 1 7 1 3 2\n2 10 0 1 3 9 7 2 6 8 4 5"), quad9},
      {medit_square("TrianglesP2 2\n1 3 9 2 6 5 0\n1 9 7 5 8 4 0\nEdgesP2Ordering 3 0 2 1"), two_triangles},
      {medit_square("QuadrilateralsQ2 1\n1 3 9 7 2 6 8 4 5 0"), quad9},
      {su2_square("NELEM= 2\n105 0 1 2 4 5 8\n22 0 8 6 4 7 3", "103 0 1 2\n"), two_triangles},
      {su2_square("NELEM= 1\n30109 0 1 2 3 4 5 6 7 8", "21 0 2 1\n"), quad9},
      {sms_square("E6T 1 1 2 3 6 9 5 1\nE6T 2 1 5 9 8 7 4 1"), two_triangles},
      {sms_square("E8Q 1 1 2 3 6 9 8 7 4 1"), quad8},
      {sms_square("E9Q 1 1 2 3 6 9 8 7 4 5 1"), quad9}};
  const Scratch scratch;
  for (const auto& [text, connectivity] : files) {
    const std::string& content = text;  // CAPTURE cannot take a structured binding
    CAPTURE(content);
    Mesh mesh = read(scratch.put("mesh", content));
    CHECK(mesh.order == 2);
    CHECK(mesh.connectivity == connectivity);
    CHECK(mesh.cell_count() == connectivity.size() / 6);
    CHECK(mesh.lines == Ints{0, 1, 1, 2});
    CHECK(mesh.line_tags.size() == (has(text, "vtk") ? 0 : 2));
    CHECK(has(dump(mesh), " 0 2 1 "));
    CHECK_THROWS_AS(check_writable(mesh, scratch / "out.vtp"), FileError);
    mesh.points[12] = 1.125;
    for (const std::string& extension : {native_extension(mesh), std::string(".vtu")}) {
      write(mesh, scratch / ("out" + extension));
      const Mesh again = read(scratch / ("out" + extension));
      CHECK((same_geometry(again, mesh) && again.order == 2 && again.lines == mesh.lines));
    }
  }
}

TEST_CASE("Triangle's middle nodes lie opposite their corners, and slide with a plain boundary") {
  const Scratch scratch;
  scratch.put("in.node", "9 2 0 1\n" + replaced(nine_nodes("# ", " 1"), "5 1 1 1", "5 1 1 0"));
  const Mesh mesh = read(scratch.put("in.ele", "2 6 0\n1 1 3 9 6 5 2\n2 1 9 7 8 4 5\n"));
  CHECK(mesh.connectivity == two_triangles);
  CHECK(pinned_nodes(mesh).empty());
}

TEST_CASE("what Medit requires of a second-order mesh is pinned with its middles") {
  const std::string text = medit_square("TrianglesP2 2\n1 3 9 2 6 5 0\n1 9 7 5 8 4 0\nRequired 1 1");
  CHECK(pinned_nodes(read(Scratch().put("in.mesh", replaced(text, "Required", "RequiredEdges")))) == Ints{0, 1, 2});
  CHECK(pinned_nodes(read(Scratch().put("in.mesh", replaced(text, "Required 1 1", "RequiredTriangles 1 2")))) ==
        Ints{0, 3, 4, 6, 7, 8});
}

TEST_CASE("a hidden cell of any kind is left out, and its nodes stay") {
  const std::string ghosts = "\nCELL_DATA 2\nFIELD data 1\nvtkGhostType 1 2 unsigned_char\n0 32";
  for (const std::string types : {"22 22", "7 7"}) {
    const Mesh mesh = read(Scratch().put(
        "in.vtk", legacy_square(io::cat("CELLS 2 14 6 0 2 8 1 5 4 6 0 8 6 4 7 3\nCELL_TYPES 2 ", types, ghosts))));
    CHECK(mesh.offsets == Ints{0, 6});
    CHECK(pinned_nodes(mesh) == Ints{0, 3, 4, 6, 7, 8});
  }
}

TEST_CASE("polygons are mixed with triangles and quads, up to the limit") {
  const Scratch scratch;
  Mesh mesh =
      read(scratch.put("in.vtk", legacy_square("CELLS 3 16 6 0 1 2 5 4 3 4 3 4 7 6 3 4 5 8\nCELL_TYPES 3 7 9 5")));
  CHECK(mesh.order == 1);
  CHECK(mesh.offsets == Ints{0, 6, 10, 13});
  mesh.source.reset();
  for (const std::string name : {"out.vtp", "out.vtu"}) {
    write(mesh, scratch / name);
    CHECK(same_geometry(read(scratch / name), mesh));
  }
  std::string large = "CELLS 1 66 65";
  for (int k = 0; k < 65; ++k) large += " 1";
  CHECK(has(refusal(scratch.put("in.vtk", legacy_square(large + "\nCELL_TYPES 1 7"))), "(65 sides); the limit is 64"));
}

TEST_CASE("cells that cannot be smoothed together, or at all, are named") {
  const auto why = [](const std::string& cells) { return refusal(Scratch().put("in.vtk", legacy_square(cells))); };
  CHECK(has(why("CELLS 2 11 3 0 2 8 6 0 8 6 4 7 3\nCELL_TYPES 2 5 22"), "cell 1 is of another order"));
  CHECK(has(why("CELLS 1 7 6 0 8 6 4 7 3\nCELL_TYPES 1 76"), "a higher-order cell (vtkBezier"));
  CHECK(has(why("CELLS 1 8 7 0 8 6 4 7 3 1\nCELL_TYPES 1 69"), "a higher-order cell (vtkLagrange"));
}

TEST_CASE("a shell keeps its z, and is not taken for a map") {
  const std::string nodes = "Dimension 3\nVertices 4\n20 20 0 0\n30 20 0 0\n20 30 0 0\n22 22 5 0\n";
  const Scratch scratch;
  Mesh mesh = read(scratch.put("in.mesh", nodes + "Triangles 2\n1 2 4 0\n1 3 2 0\nEnd\n"));
  CHECK(mesh.diagnostics.empty());
  mesh.points[11] = 4.5;
  write(mesh, scratch / "out.mesh");
  CHECK(read(scratch / "out.mesh").points == mesh.points);
  const Mesh hill = read(scratch.put("in.mesh", nodes + "Triangles 2\n1 2 4 0\n2 3 4 0\nEnd\n"));
  CHECK(!warning(hill, Code::looks_like_degrees).empty());
}
