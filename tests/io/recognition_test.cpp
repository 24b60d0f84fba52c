// Less usual files are read, whatever they are called, and the formats that are not read are named.
#include <tuple>

#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

TEST_CASE("the content alone decides the format") {
  const Scratch scratch;
  const std::tuple<const char*, const char*, std::size_t, std::size_t> files[] = {
      {"base64_apart.vtu", ".vtu", 5, 4},
      {"legacy_extent.vtk", ".vtk", 25, 16},
      {"medit_comments.mesh", ".mesh", 49, 72},
      {"gmsh22_reversed_second_group.msh", ".msh", 85, 138},
      {"three_numbers_on_line2.gr3", ".grd", 81, 128},
      {"freefem.msh", ".msh", 5, 4},
      {"freefem_as_triangle.msh", ".msh", 4, 2}};
  for (const auto& [name, extension, nodes, cells] : files) {
    const Mesh mesh = read(scratch.put("mesh", contents(case_file(name))));
    CHECK(native_extension(mesh) == extension);
    CHECK(mesh.node_count() == nodes);
    CHECK(mesh.cell_count() == cells);
    CHECK(same_mesh(read(case_file(name)), mesh));
  }
  CHECK(read(case_file("base64_apart.vtu")).points.at(12) == 0.7);
  // Triangle's nodes with no markers start as a FreeFEM file does.
  CHECK(has(refusal(scratch.put("mesh", "3 2 0\n1 0 0\n2 1 0\n3 0 1\n")), "\"mesh.ele\""));
}

TEST_CASE("a grid's title may look like another format's first line") {
  const fs::path path = case_file("three_numbers_on_line2.gr3");
  const std::string text = contents(path);
  for (const char* title : {"Grid, version 2", "(2019) bay"})
    CHECK(same_mesh(read(Scratch().put("in.gr3", title + text.substr(text.find('\n')))), read(path)));
}

TEST_CASE("a legacy image lies where its extent and its direction say") {
  const auto first = [](const Mesh& mesh) { return std::vector(mesh.points.begin(), mesh.points.begin() + 6); };
  const fs::path path = case_file("legacy_extent.vtk");
  CHECK(first(read(path)) == std::vector<double>{2, 3, 0, 3, 3, 0});
  CHECK(first(read_edited(path, "ORIGIN", "DIRECTION 0 -1 0 1 0 0 0 0 1\nORIGIN")) ==
        std::vector<double>{-3, 2, 0, -3, 3, 0});
  for (const std::string name : {"grid-structured.vtk", "grid-rectilinear.vtk"}) {
    CHECK(same_geometry(read_edited(sample(name), "DIMENSIONS 3 1 2", "EXTENT -1 1 4 4 0 1"), read(sample(name))));
  }
  CHECK_THROWS_WITH(read_edited(path, "ORIGIN", "DIMENSIONS 5 5 1\nORIGIN"), doctest::Contains("both"));
}

TEST_CASE("FreeFEM") {
  const Scratch scratch;
  const std::string text =
      replaced(replaced(contents(case_file("freefem.msh")), "4 1 5 0", "4 1 5 3"), "4 1 1", "4 1 2");
  Mesh mesh = read(scratch.put("in.msh", text));
  CHECK(mesh.regions == Tags{0, 0, 0, 3});
  CHECK(mesh.lines == Ints{0, 1, 1, 2, 2, 3, 3, 0});
  CHECK(mesh.line_tags == Tags{1, 1, 1, 2});
  mesh.points[12] = 0.5;
  write(mesh, scratch / "out.msh");
  CHECK(contents(scratch / "out.msh") == replaced(text, "0.7 0.6", "0.5 0.6"));

  for (const std::string counts : {"4 4 4", "6 4 4", "5 3 4", "5 5 4", "5 4 3", "5 4 5"}) {
    CHECK_MESSAGE(has(refusal(scratch.put("in.msh", replaced(text, "5 4 4", counts))), "in.msh: line "), counts);
  }
  for (std::size_t length = 0; length + 1 < text.size(); ++length) {
    CHECK(has(refusal(scratch.put("in.msh", text.substr(0, length))), "in.msh: "));
  }
}

TEST_CASE("a format that is not read is named, with a way to convert it") {
  const Scratch scratch;
  const std::string hdf5 = "\x89HDF\r\n\x1a\n";
  const std::tuple<std::string, const char*, const char*> files[] = {
      {contents(case_file("fluent.msh")), "Fluent", "ParaView"},
      {contents(case_file("jigsaw.msh")), "JIGSAW", "Medit"},
      {"$ a plate\nGRID    1       0       0.0     0.0     0.0\n", "Nastran", "gmsh"},
      {"<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">", "XDMF", "meshio"},
      {hdf5 + "CGNSLibraryVersion", "CGNS", "gmsh"},
      {"\xC0\xA8\xA3\xA9"
       "ADF Database Version",
       "CGNS", "gmsh"},
      {"CDF\2", "netCDF", ".vtu"},
      {hdf5, "HDF5", ".vtu"}};
  for (const auto& [bytes, format, way] : files) {
    for (const std::string name : {"mesh", "in.msh"}) {
      Diagnostic told;
      try {
        read(scratch.put(name, bytes));
      } catch (const FileError& error) {
        told = {error.code(), error.what()};
      }
      CHECK_MESSAGE((told.code == Code::foreign_format && has(told.message, format) && has(told.message, way)),
                    told.message);
    }
  }
}
