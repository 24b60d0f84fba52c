// A damaged file is refused with its name, the place and the cause. It never gives part of a mesh.
#include <random>

#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

struct Fault {
  const char* sample;
  const char* from;
  const char* to;
  const char* message;
};

// clang-format off
const Fault faults[] = {
    {"plate-4.2.vtk", "POINTS 12", "POINTS 2000000000", "line 5: 2000000000 points cannot fit"},
    {"plate-4.2.vtk", "POINTS 12", "POINTS -12", "line 5: the number of points is negative"},
    {"plate-4.2.vtk", "POINTS 12", "POINTS 11", "is the count before it too low?"},
    {"plate-4.2.vtk", "CELLS 15 57", "CELLS 15 53", "ends after 14 of 15 cells"},
    {"plate-4.2.vtk", "CELLS 15 57", "CELLS 14 57", "the 14 cells take 53 numbers"},
    {"plate-4.2.vtk", "\n2 0 1 ", "\n2 0 12 ", "cell 0 refers to node 12"},
    {"plate-4.2.vtk", "\n3 3 3 5", "\n3 3 3 9", "cell 3 is a vtkQuad but has 3 nodes"},
    {"plate-4.2.vtk", "\n3 3 3 5", "\n3 3 3 99", "cell 3 has the unknown type 99"},
    {"plate-4.2.vtk", "\n3 3 3 5", "\n3 3 3 10", "cell 3 is a 3D cell (vtkTetra)"},
    {"plate-4.2.vtk", "\n3 3 3 5", "\n3 3 3 22", "cell 3 is a vtkQuadraticTriangle but has 3 nodes"},
    {"plate-4.2.vtk", "\n3 3 3 5", "\n3 3 3 34", "cell 3 is a higher-order cell (vtkBiQuadraticTriangle)"},
    {"plate-4.2.vtk", "1.25", "nan", "node 5 has a coordinate that is not finite"},
    {"plate-4.2.vtk", "region 1 15", "region 1 14", "has 14 tuples, not 15"},
    {"plate-5.1.vtk", "\n0 2 4 6", "\n0 4 2 6", "the offset of cell 2 is out of order"},
    {"grid-image.vtk", "3 1 2", "3 2 2", "is a 3D cell"},
    {"grid-image.vtk", "3 1 2", "20000 1 20000", "cannot be in a file of this size"},
    {"grid-structured.vtk", "3 1 2", "4 1 2", "POINTS is for 6 points, but the mesh has 8"},
    {"plate.vtu", "NumberOfCells=\"15\"", "NumberOfCells=\"14\"", "has 15 values, but should have 14"},
    {"plate.vtu", "NumberOfPoints=\"12\"", "NumberOfPoints=\"2000000000\"", "more than the limit of 500000000"},
    {"plate.vtu", "39 42", "39 99999999999", "the offsets end at 99999999999"},
    {"plate.vtu", ">2 4 6", ">4 2 6", "the offsets decrease at cell 1"},
    {"plate.vtu", "type=\"UnstructuredGrid\"", "type=\"Collection\"", "is not one mesh"},
    {"plate-zlib.vtu", "UInt32", "UInt64", "is cut short or damaged"},
    {"plate-zlib.vtu", "eJ", "eK", "the data of the array \"depth\" is damaged"},
    {"plate-zlib.vtu", "ZLib", "Zstd", "the compressor \"vtkZstdDataCompressor\" is unknown"},
    {"plate-raw.vtu", "UInt64", "UInt32", "has 0 values, but should have 12 x 3"},
    {"plate-raw.vtu", "offset=\"0\"", "offset=\"99999\"", "past the end of the appended data"},
    {"arrays.vtu", "104 105 0 0", "104 0 0 0 0 0", "the data of the array \"notes\" is damaged"},
    {"plate-2.2.msh", "2.2 0 8", "4 0 8", "line 2: MSH 4 is not read"},
    {"plate-2.2.msh", "$Nodes\n12", "$Nodes\n11", "$EndNodes (is a count too low?)"},
    {"plate-2.2.msh", "\n4 2 2", "\n4 4 2", "element 4 is a 3D cell"},
    {"plate-2.2.msh", "\n4 2 2", "\n4 21 2", "element 4 is a higher-order cell (Gmsh type 21)"},
    {"plate-2.2-little.msh", "$Nodes\n12", "$Nodes\n1200000000", "1200000000 nodes cannot fit"},
    {"plate-4.1.msh", "15 15 1 15", "15 16 1 15", "the blocks have 15 elements, but the section says 16"},
    {"plate.mesh", "Triangles\n12", "Triangles\n11", "is the count before it too low?"},
    {"plate.mesh", "Ridges\n1\n1", "Tetrahedra\n1\n1 2 3 4 0", "a 3D cell (Tetrahedra)"},
    {"plate.mesh", "Ridges\n1\n1", "RequiredEdges\n1\n4", "there is no edge 4"},
    {"plate.mesh", "Ridges\n1\n1", "EdgesP2Ordering\n3\n0 1 2", "EdgesP2Ordering is not the usual one"},
    {"plate.mesh", "1.25", "1e999", "line 11: node 6 has a coordinate that is not finite"},
    {"plate.su2", "NELEM= 12", "NELEM= 11", "line 15: expected a keyword"},
    {"plate.su2", "5 0 1 5", "5 0 1 12", "line 4: there is no node 12"},
    {"plate.su2", "5 0 1 5", "10 0 1 5", "element 0 is a 3D cell"},
    {"plate.su2", "5 0 1 5", "205 0 1 5", "element 0 is a higher-order cell (type 205)"},
    {"plate.su2", "NMARK= 1", "NMARK= 2", "NMARK is 2"},
    {"plate.14", "12 12 !", "11 12 !", "there are more elements than the second line says"},
    {"plate.14", "6 1.25 0.75 4.75", "6 1.25 0.75", "line 8: the line ends where a node's value should be"},
    {"plate.2dm", "E3T 2 ", "E6T 2 7 8 9 ", "element 2 is of another order than the cells before it"},
    {"plate.2dm", "-4 1", "4", "the last node string has no end"},
    {"plate.ele", "12 3 1", "12 10 1", "a 3D cell"},
    {"tent.obj", "f 1/1/1", "f 13/1/1", "line 39: there is no vertex 13 before this line"},
    {"tent.obj", "f 1/1/1", "f 1/1/-13", "line 39: there is no normal -13"},
    {"tent.obj", "f 1/1/1", "f", "line 39: the line ends where the number of a vertex should be"},
    {"tent.obj", "f 1/1/1", "f 1x", "line 39: expected the number of a vertex, found \"1x\""},
    {"tent.off", "CNOFF", "OFF BINARY", "binary OFF is not read"},
    {"tent.off", "12 12", "12 11", "line 26: there are more faces"},
    {"tent.off", "3 0 1 5", "65 0 1 5", "line 15: cell 0 is a polygon (65 sides)"},
    {"tent.ply", "float y", "int y", "x, y and z must all be floats"},
    {"tent.ply", "float y", "real y", "line 6: expected a type"},
    {"tent.ply", "face 12", "tristrips 12", "triangle strips are not read"},
    {"tent.ply", "edge 3", "edge 2", "is a count too low?"},
    {"tent-big.ply", "vertex 12", "vertex 1200000000", "1200000000 \"vertex\" elements cannot fit"},
    {"tent.stl", " endloop", "vertex 1 1 1\n endloop", "line 7: expected endloop, found \"vertex\""},
    {"tent.stl", "1.25", "inf", "line 6: facet 1 has a coordinate that is not finite"},
    {"tent-binary.stl", "\x0c", "\x0d", "byte 84: 13 facets cannot fit"},
    {"tent-binary.stl", "\x0c", "\x0b", "is the count too low?"},
    {"model.inp", "*Step", "*Include, input=loads.inp", "line 46: \"*Include\" needs another file"},
    {"model.inp", "*Step", "*NGEN", "\"*NGEN\" is not read"},
    {"model.inp", "nset=All", "system=C", "only with rectangular coordinates"},
    {"model.inp", "2.375, 1.25", "2,375, 1,25", "line 12: node 7 has 4 numbers; are there decimal commas?"},
    {"model.inp", "2.375", "<width>", "line 12: expected a coordinate, found \"<width>\""},
    {"model.inp", "CPS3", "C3D4", "line 18: each element of this block is a 3D cell (C3D4)"},
    {"model.inp", "CPS3", "CPS4R", "line 20: element \"1\" has 3 nodes, but its type has 4"},
    {"model.inp", "1, 1, 2, 6", "1, 1, 2, 13", "line 20: there is no node 13"},
    {"model.inp", "\n7, 2.375", "\n*System\n1, 0, 0\n*Node\n7, 2.375", "in two coordinate systems"},
    {"model.inp", "instance=Plate-1", "instance=Plate", "there is no instance \"Plate\""},
    {"model.exo", "\x0f", "\xff", "byte 16: 255 dimensions cannot fit"},
    {"model.exo", "TRI3", "TET4", "the variable \"connect1\": each element is a 3D cell"},
    {"model.exo", "TRI3", "QUAD", "a higher-order cell (\"QUAD\" of 3 nodes)"},
    {"model.exo", "coordy", "coordz", "the variable \"coordy\": NetCDF: Variable not found"},
    {"plate.ele", "12 3 1", "11 3 1", "line 13: there are more triangles"},
};
// clang-format on

}  // namespace

TEST_CASE("each kind of fault is named") {
  for (const Fault& fault : faults) {
    const Scratch scratch;
    const fs::path path =
        scratch.put_like(fault.sample, replaced(contents(sample(fault.sample)), fault.from, fault.to));
    const std::string message = refusal(path);
    CHECK_MESSAGE((message.starts_with(path.string() + ": ") && has(message, fault.message)),
                  std::string(fault.message), " / ", message);
  }
}

TEST_CASE("every truncation is refused, or has all the nodes and cells") {
  for (const std::string& name : samples("plate")) {
    const Scratch scratch;
    const std::string bytes = contents(sample(name));
    const Mesh whole = read(sample(name));
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      const fs::path path = scratch.put_like(name, bytes.substr(0, length));
      bool sound = false;
      try {
        // A cut inside the very last number leaves a valid file, which gets a warning.
        const Mesh mesh = read(path);
        const bool warned = !mesh.warnings.empty() && has(mesh.warnings[0], "the last number");
        sound = same_geometry(mesh, whole) || (warned && mesh.cell_count() == 12 && mesh.points == whole.points);
      } catch (const FileError& error) {
        sound = has(error.what(), path.string());
      }
      REQUIRE_MESSAGE(sound, name, " cut to ", length, " bytes");
    }
  }
}

TEST_CASE("only a format with no counts may be cut between two records, and never gives other cells") {
  std::vector<std::string> names = samples("tent");
  names.insert(names.end(), {"model.inp", "model.exo"});
  for (const std::string& name : names) {
    const Scratch scratch;
    const std::string bytes = contents(sample(name));
    const Mesh whole = read(sample(name));
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      const fs::path path = scratch.put_like(name, bytes.substr(0, length));
      if (has(refusal(path), path.string())) continue;
      const Mesh mesh = read(path);
      const bool first_cells =
          (name == "tent.obj" || name == "tent.stl") &&
          std::equal(mesh.connectivity.begin(), mesh.connectivity.end(), whole.connectivity.begin());
      REQUIRE_MESSAGE((same_geometry(mesh, whole) || first_cells || !warning(mesh, Code::maybe_truncated).empty()),
                      name, " cut to ", length, " bytes");
    }
  }
}

TEST_CASE("every truncation of a metric file is refused, or has all its values") {
  for (const std::string name : {"size.sol", "tensor.solb"}) {
    const Scratch scratch;
    const std::string bytes = contents(sample(name));
    const Mesh whole = read(sample("plate.mesh"), {.metric_file = sample(name)});
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      const ReadOptions options{.metric_file = scratch.put(name, bytes.substr(0, length))};
      const bool refused = has(refusal(sample("plate.mesh"), options), name);
      REQUIRE_MESSAGE((refused || read(sample("plate.mesh"), options).metric == whole.metric), name, " cut to ",
                      length);
    }
  }
}

TEST_CASE("a changed byte gives an error or a mesh whose indices are in range") {
  std::mt19937 random(1);
  for (const std::string& name : samples("")) {
    const Scratch scratch;
    for (int trial = 0; trial < 40; ++trial) {
      std::string bytes = contents(sample(name));
      bytes[random() % bytes.size()] = static_cast<char>(trial % 2 == 0 ? random() : '0' + random() % 10);
      const fs::path path = scratch.put_like(name, bytes);
      if (!refusal(path).empty()) continue;
      const Mesh mesh = read(path);
      for (const std::int32_t node : mesh.connectivity) REQUIRE(static_cast<std::size_t>(node) < mesh.node_count());
    }
  }
}

TEST_CASE("what is not a mesh file is named") {
  const Scratch scratch;
  CHECK(has(refusal(scratch / "absent.vtu"), "absent.vtu: No such file"));
  CHECK(has(refusal(scratch / "."), "a folder"));
  CHECK(has(refusal(scratch.put("in.vtu", " \n")), "the file is empty"));
  CHECK(has(refusal(scratch.put("in.su2", "\xFF\xFEN")), "UTF-16"));
  CHECK(has(refusal(scratch.put("in.txt", "solid part\n")), "\"solid part\" does not begin a file in any"));
  CHECK(has(refusal(scratch.put("lone.ele", contents(sample("plate.ele")))), "\"lone.node\", which is missing"));
}

TEST_CASE("a caller can forbid other files, and bound the memory") {
  const Scratch scratch;
  CHECK(has(refusal(sample("plate.ele"), {.follow_references = false}), "only single files"));
  const fs::path parallel =
      scratch.put("in.pvtu", R"(<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid><Piece Source=")" +
                                 sample("plate.vtu").string() + R"("/></PUnstructuredGrid></VTKFile>)");
  CHECK(refusal(parallel).empty());
  CHECK(has(refusal(parallel, {.follow_references = false}), "only single files"));
  const std::string entity =
      "<!DOCTYPE VTKFile [<!ENTITY e SYSTEM \"" + scratch.put("values", "7 7 7").string() + "\">]>";
  const std::string text =
      replaced(replaced(contents(sample("plate.vtu")), "<VTKFile", entity + "<VTKFile"), "7 7 7", "&e;");
  CHECK(has(refusal(scratch.put("in.vtu", text)), "found \"&e;\""));

  CHECK_THROWS_AS(read(sample("plate.su2"), {.max_bytes = 100}), TooLargeError);
  Mesh mesh;
  mesh.points.resize(300000);
  mesh.connectivity = {0, 1, 2};
  write(mesh, scratch / "small.vtu");
  REQUIRE(fs::file_size(scratch / "small.vtu") < 100000);
  CHECK_THROWS_AS(read(scratch / "small.vtu", {.max_bytes = 100000}), TooLargeError);
  CHECK(read(scratch / "small.vtu", {.max_bytes = 3000000}).node_count() == 100000);
}
