// Files hand flipped cells back, and say which edges must stay.
#include <algorithm>
#include <set>

#include "tests/io/support.hpp"

namespace planish::test {
namespace {

/// Of the plate's squares, the middle two.
void flip_two_edges(Mesh& mesh) {
  std::ranges::copy(Ints{1, 2, 5, 2, 6, 5}, mesh.connectivity.begin() + 6);
  std::ranges::copy(Ints{5, 6, 9, 6, 10, 9}, mesh.connectivity.begin() + 24);
}

/// The cells whose label is not the last one's.
Ints labelled(const Mesh& mesh) {
  Ints cells;
  for (int cell = 0; cell < std::ssize(mesh.labels); ++cell) {
    if (mesh.labels[cell] != mesh.labels.back()) cells.push_back(cell);
  }
  return cells;
}

bool keeps_every_cell(const Mesh& mesh) {
  return std::set(mesh.labels.begin(), mesh.labels.end()).size() == mesh.cell_count();
}

/// The text of a Gmsh section with a value for each of the plate's triangles, from the first on.
std::string element_data(const std::string& name, const std::vector<double>& values) {
  std::string text = "$ElementData\n1\n\"" + name + "\"\n0\n3\n0\n1\n" + std::to_string(values.size()) + "\n";
  for (std::size_t i = 0; i < values.size(); ++i)
    text += std::to_string(i + 4) + " " + std::to_string(values[i]) + "\n";
  return text + "$EndElementData\n";
}

}  // namespace

TEST_CASE("every format hands back flipped cells") {
  for (const std::string& name : samples("plate")) {
    CAPTURE(name);
    const Scratch scratch;
    Mesh mesh = read(sample(name));
    flip_two_edges(mesh);
    mesh.points[15] = 1.125;
    for (const std::string& extension : {native_extension(mesh), std::string(".vtu")}) {
      write(mesh, scratch / ("out" + extension));
      CHECK(same_geometry(read(scratch / ("out" + extension)), mesh));
    }
    CHECK(same_mesh(read(scratch / ("out" + native_extension(mesh))), mesh));
  }
}

TEST_CASE("only the numbers that a flip changes differ in the file") {
  const Scratch scratch;
  const std::string text = replaced(contents(sample("plate.2dm")), "E3T 9 6 7 11 2", "E3T  9\t+6   7  11 2 ! here");
  Mesh mesh = read(scratch.put("in.2dm", text));
  flip_two_edges(mesh);
  write(mesh, scratch / "out.2dm");
  CHECK(contents(scratch / "out.2dm") ==
        replaced(replaced(text, "E3T 3 2 3 7 2\nE3T 4 2 7 6 2", "E3T 3 2 3 6 2\nE3T 4 3 7 6 2"),
                 "+6   7  11 2 ! here\nE3T 10 6 11", "+6   7  10 2 ! here\nE3T 10 7 11"));
}

TEST_CASE("a cell that MSH 2 lists again is flipped in each record, in that record's order") {
  const Scratch scratch;
  const std::string text = replaced(replaced(contents(sample("plate-2.2.msh")), "$Elements\n15", "$Elements\n16"),
                                    "12 2 3 7\n", "12 2 3 7\n16 2 2 5 12 2 7 3\n");
  Mesh mesh = read(scratch.put("in.msh", text));
  flip_two_edges(mesh);
  write(mesh, scratch / "out.msh");
  CHECK(has(contents(scratch / "out.msh"), "12 2 3 6\n16 2 2 5 12 2 6 3\n"));
}

TEST_CASE("values that stand before the nodes are rewritten in their place") {
  const Scratch scratch;
  std::string text = contents(sample("plate-2.2.msh"));
  const std::string data = text.substr(text.find("$NodeData"));
  Mesh mesh = read(scratch.put("in.msh", replaced(replaced(text, data, ""), "$Nodes\n", data + "$Nodes\n")));
  mesh.points[15] = 1.125;
  mesh.fields.at(0).values[5] = 4.5;
  write(mesh, scratch / "out.msh");
  CHECK(same_mesh(read(scratch / "out.msh"), mesh));
}

TEST_CASE("cell fields go back into their files") {
  const Scratch scratch;
  const std::vector<double> values{0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  scratch.put("in.ele", replaced(replaced_all(replaced_all(contents(sample("plate.ele")), " 1\n", " 0.5 1\n"), " 2\n",
                                              " 1.5 2\n"),
                                 "12 3 0.5 1", "12 3 2"));
  Mesh made = read(sample("plate.su2"));
  made.cell_fields = {{"u", 1, values}};
  write(made, scratch / "in.vtu");
  for (const fs::path& path :
       {scratch.put("in.msh", contents(sample("plate-2.2.msh")) + element_data("u", values)),
        scratch.put("in.2dm", replaced_all(contents(sample("plate.2dm")), " 2\nE3T", " 2 0.5\nE3T")),
        scratch / "in.ele", scratch / "in.vtu"}) {
    CAPTURE(path);
    Mesh mesh = read(path);
    REQUIRE(mesh.cell_fields.size() == (path.extension() == ".msh" ? 2 : 1));
    flip_two_edges(mesh);
    mesh.cell_fields[0].values[2] = 0.125;
    for (const std::string& extension : {native_extension(mesh), std::string(".vtk")}) {
      write(mesh, scratch / ("out" + extension));
      const Mesh again = read(scratch / ("out" + extension));
      CHECK(same_geometry(again, mesh));
      CHECK(again.cell_fields.at(0).values[2] == 0.125);
      CHECK(again.cell_fields[0].values[3] == mesh.cell_fields[0].values[3]);
    }
  }
}

TEST_CASE("VTK's integers, strings and ids are labels, and its reals are fields, unless they are carried") {
  const Scratch scratch;
  const std::string head =
      "# vtk DataFile Version 4.2\nx\nASCII\nDATASET POLYDATA\nPOINTS 4 float\n0 0 0 1 0 0 1 1 0 0 1 0\n"
      "POLYGONS 2 8\n3 0 1 2\n3 0 2 3\nCELL_DATA 2\nFIELD f 1\n";
  for (const char* array : {"a 1 2 int\n4 5\n", "a 2 2 int\n4 5 4 6\n", "a 1 2 string\nsand\nclay\n"}) {
    const fs::path path = scratch.put("in.vtk", head + array);
    CHECK(labelled(read(path)) == Ints{0});
    CHECK(read(path).labels_from == "\"a\"");
    CHECK(read(path, {.carry = {"a"}}).labels.empty());
    CHECK(!read(path, {.carry = {"all"}}).labels.empty());
  }
  CHECK(labelled(read(scratch.put("in.vtk", head + "material 1 2 float\n4 5\n"), {.regions = "none"})) == Ints{0});
  const fs::path path = scratch.put("in.vtk", head + "a 1 2 float\n4 5\n");
  Mesh mesh = read(path);
  CHECK(mesh.labels.empty());
  for (const char* name : {"a", "all"}) CHECK(read(path, {.carry = {name}}).cell_fields.empty());
  mesh.cell_fields.at(0).values = {4.5, 4.25};
  CHECK(has(dump(mesh, false), "a 1 2 float 4.5 4.25"));
  CHECK(keeps_every_cell(
      read(scratch.put("in.vtk", head.substr(0, head.find("POLYGONS")) + "TRIANGLE_STRIPS 1 5\n4 0 1 3 2\n"))));
}

TEST_CASE("what a flip would falsify in a Gmsh or Medit file keeps its cells") {
  const Scratch scratch;
  const auto with = [&](const std::string& more) {
    return read(scratch.put("in.msh", contents(sample("plate-4.1.msh")) + more), {.carry = {"gmsh:geometrical"}});
  };
  CHECK(labelled(with(element_data("rock", {7, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3}))) == Ints{0});
  CHECK(with(element_data("sparse", {0.5})).labels_from == "$ElementData");
  CHECK(labelled(with("$GhostElements\n1\n6 1 1 2\n$EndGhostElements\n")) == Ints{2});
  CHECK(keeps_every_cell(with("$GhostElements\n1\nx\n$EndGhostElements\n")));
  CHECK(keeps_every_cell(read(case_file("gmsh_element_node_data.msh"))));
  CHECK(has(read(case_file("gmsh_embedded_curve.msh")).labels_from, "embedded curves"));
  CHECK(has(read_edited(sample("plate-2.2.msh"), "6 2 2 2 12", "6 2 4 2 12 1 3").labels_from, "partitions"));

  CHECK(labelled(read_edited(sample("plate.mesh"), "\nEnd", "\nRequiredTriangles 1 3\nEnd")) == Ints{2});
  CHECK(keeps_every_cell(
      read_edited(sample("plate.mesh"), "\nEnd", "\nSolAtTriangles 12 1 1 1 2 3 4 5 6 7 8 9 1 2 3\nEnd")));
}

TEST_CASE("Triangle's segments stay, and its tables of edges are not left stale") {
  const Scratch scratch;
  const ReadOptions plain{.regions = "none", .carry = {"region", "attribute_1"}};
  CHECK(read(scratch / "in.ele", plain).labels.empty());
  scratch.put("in.poly", "0 2 0 1\n2 1\n0 0 1 1\n1 6 1 5\n0\n");
  CHECK(labelled(read(scratch / "in.ele", plain)) == Ints{3});
  scratch.put("in.poly", "0 2 0 1\n2 1\n0 0 99 1\n");
  CHECK(has(warning(read(scratch / "in.ele"), Code::companion_cells), "in.poly"));
  fs::remove(scratch / "in.poly");

  scratch.put("in.neigh", "12 3\n");
  Mesh mesh = read(scratch / "in.ele");
  CHECK(has(warning(mesh, Code::companion_cells), "in.neigh"));
  write(mesh, scratch / "in.ele");
  flip_two_edges(mesh);
  CHECK_THROWS_WITH_AS(write(mesh, scratch / "in.ele"), doctest::Contains("in.neigh"), FileError);
  CHECK(contents(scratch / "in.ele") == contents(sample("plate.ele")));
  write(mesh, scratch / "out.ele");
}

}  // namespace planish::test
