// What each format gives the mesh, and that it is handed back whole. make_samples.py describes the plate.
#include <cmath>

#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

/// Moves the plate's inner nodes as a smoother would.
Mesh moved(Mesh mesh) {
  for (const int node : {5, 6}) {
    double* p = &mesh.points[3 * node];
    p[0] = mesh.single_precision ? static_cast<float>(p[0] - 0.1) : p[0] - 0.1;
    for (Field& field : mesh.fields) field.values[node] = 2 * p[0] + 3 * p[1];
  }
  return mesh;
}

}  // namespace

TEST_CASE("every format and encoding gives the same plate") {
  for (const std::string& name : samples("plate")) {
    CAPTURE(name);
    const Mesh mesh = read(sample(name));
    const bool triangle = has(name, ".node") || has(name, ".ele");
    REQUIRE(mesh.node_count() == 12);
    CHECK(std::vector(&mesh.points[15], &mesh.points[21]) == std::vector{1.25, 0.75, 0.0, 2.375, 1.25, 0.0});
    CHECK(Ints(&mesh.connectivity[0], &mesh.connectivity[6]) == Ints{0, 1, 5, 0, 5, 4});
    CHECK(same_geometry(mesh, read(sample("plate.vtu"))));
    CHECK(mesh.regions == (has(name, ".su2") || has(name, ".14") ? Tags{} : Tags{1, 1, 2, 2, 2, 2, 1, 1, 2, 2, 2, 2}));
    CHECK(mesh.lines == (triangle ? Ints{} : Ints{0, 1, 1, 2, 2, 3}));
    CHECK(pinned_nodes(mesh) == (has(name, ".2dm") ? Ints{} : Ints{3, 11}));
    CHECK(mesh.single_precision == (name == "plate-1.meshb"));
    CHECK(mesh.warnings.empty());
    REQUIRE(mesh.fields.size() == (has(name, ".su2") || has(name, ".mesh") ? 0 : 1));
    for (const Field& field : mesh.fields) CHECK(field.values[5] == 4.75);
  }
}

TEST_CASE("a moved mesh reads back exactly, in its own format and as VTK") {
  const Scratch scratch;
  for (const std::string& name : samples("plate")) {
    CAPTURE(name);
    const Mesh mesh = moved(read(sample(name)));
    write(mesh, scratch / ("out" + native_extension(mesh)));
    CHECK(same_mesh(read(scratch / ("out" + native_extension(mesh))), mesh));
    write(mesh, scratch / "out.vtu");
    Mesh converted = read(scratch / "out.vtu");
    if (mesh.regions.empty()) converted.regions.clear();
    CHECK(same_mesh(converted, mesh));
  }
}

TEST_CASE("only changed numbers are rewritten") {
  const Scratch scratch;
  for (const std::string& name : samples("plate")) {
    if (has(name, ".vt")) continue;
    write(read(sample(name)), scratch / name);
    CHECK_MESSAGE(contents(scratch / name) == contents(sample(name)), name);
  }
  const std::string text =
      replaced(contents(sample("plate.14")), "6 1.25 0.75 4.75\n", "6,\t1.25D0  7.5E-01 4.750 ! x\r\n");
  Mesh mesh = read(scratch.put("in.14", text));
  mesh.points[15] = 5846925.123456789;
  mesh.fields[0].values[5] = -2;
  write(mesh, scratch / "out.14");
  CHECK(contents(scratch / "out.14") == replaced(text, "1.25D0  7.5E-01 4.750", "5846925.123456789  7.5E-01 -2.0"));
}

TEST_CASE("carried depth stays in the file and in VTK output") {
  const Scratch scratch;
  const Mesh mesh = read(sample("plate.2dm"), {.carry = {"depth"}});
  CHECK(mesh.fields.empty());
  for (const std::string name : {"out.2dm", "out.vtu"}) {
    write(moved(mesh), scratch / name);
    CHECK(read(scratch / name).fields.at(0).values[5] == 4.75);
  }
  CHECK(has(refusal(sample("plate.2dm"), {.carry = {"dept"}}), "no point array \"dept\"; the mesh has \"depth\""));
}

TEST_CASE("a metric file is read, resampled and written beside the mesh") {
  const Scratch scratch;
  SUBCASE("edge lengths") {
    Mesh mesh = read(sample("plate.mesh"), {.metric_file = sample("size.sol")});
    CHECK(std::vector(&mesh.metric[0], &mesh.metric[3]) == std::vector{4.0, 0.0, 4.0});
    mesh.fields[0].values[0] = mesh.fields[0].values[2] = 16;
    write(mesh, scratch / "out.mesh");
    CHECK(contents(scratch / "out.sol") == replaced(contents(sample("size.sol")), "0.5", "0.25"));
  }
  SUBCASE("a tensor after another solution, for a mesh in any format") {
    for (const std::string name : {"plate.su2", "plate.vtu"}) {
      write(read(sample(name), {.metric_file = sample("tensor.solb")}), scratch / "out.vtu");
      const Mesh mesh = read(scratch / "out.vtu", {.metric = "metric"});
      CHECK(std::vector(&mesh.metric[0], &mesh.metric[3]) == std::vector{4.0, 1.0, 9.0});
    }
  }
  SUBCASE("the input's metric is never replaced without its mesh") {
    const Mesh mesh = read(sample("plate.mesh"), {.metric_file = scratch.put("out.sol", contents(sample("size.sol")))});
    CHECK_THROWS_AS(check_writable(mesh, scratch / "out.mesh"), FileError);
  }
  SUBCASE("a metric for another mesh") {
    CHECK(has(refusal(sample("grid.vts"), {.metric_file = sample("size.sol")}), "for 12 nodes, but the mesh has 6"));
  }
}

TEST_CASE("Gmsh") {
  const Tags entities{11, 11, 12, 12, 12, 12, 11, 11, 12, 12, 12, 12};
  CHECK(read(sample("plate-4.1.msh"), {.regions = "gmsh:geometrical"}).regions == entities);
  CHECK(read(sample("plate-4.1.msh"), {.regions = "none"}).regions.empty());
  CHECK(read(sample("plate-2.2-big.msh"), {.regions = "age"}).regions[1] == 2);
  SUBCASE("an element in two physical groups is one cell") {
    const Mesh mesh = read_edited(sample("plate-2.2.msh"), "$Elements\n15\n",
                                  "$Elements\n17\n20 3 2 1 9 1 2 6 5\n21 3 2 5 9 1 2 6 5\n");
    CHECK(mesh.cell_count() == 13);
    CHECK(mesh.offsets[1] == 4);
    CHECK(mesh.regions_from == "gmsh:geometrical");
  }
}

TEST_CASE("Medit's required edges and triangles pin their nodes") {
  const Mesh mesh =
      read_edited(sample("plate.mesh"), "Vertices\n12", "RequiredEdges 1 2\nRequiredTriangles 1 12\nVertices\n12");
  CHECK(pinned_nodes(mesh) == Ints{1, 2, 3, 6, 10, 11});
}

TEST_CASE("SU2 zones are regions with their own node numbers") {
  const Scratch scratch;
  const std::string zone = contents(sample("plate.su2"));
  const std::string text = "NZONE= 2\nIZONE= 1\n" + zone + "IZONE= 2\n" + zone;
  const Mesh mesh = read(scratch.put("in.su2", text));
  CHECK(mesh.connectivity.at(36 + 2) == 12 + 5);
  CHECK(Tags{mesh.regions.at(11), mesh.regions.at(12)} == Tags{1, 2});
  CHECK(mesh.line_tags == Tags{1, 1, 1, 2, 2, 2});
  CHECK(pinned_nodes(mesh) == Ints{3, 11, 15, 23});
  CHECK(has(refusal(scratch.put("in.su2", "NZONE= 2\n" + zone)), "NZONE is 2"));
}

TEST_CASE("Triangle's markers pin inner segments and changes of marker, not a plain boundary") {
  std::string nodes = "12 2 0 1\n";
  const Mesh plate = read(sample("plate.vtu"));
  for (int node = 0; node < 12; ++node) {
    const char* marker = node == 5 ? " 9\n" : node == 6 ? " 0\n" : node == 3 ? " 2\n" : " 1\n";
    nodes += std::to_string(node) + ' ' + std::to_string(plate.points[3 * node]) + ' ' +
             std::to_string(plate.points[3 * node + 1]) + marker;
  }
  const Scratch scratch;
  CHECK(pinned_nodes(read(scratch.put("in.node", nodes))) == Ints{0, 1, 2, 3, 4, 5, 7, 9, 10});
}

TEST_CASE("coordinates that look like degrees get a hint") {
  const Scratch scratch;
  const auto warnings = [&](const std::string& nodes) {
    return read(scratch.put("in.2dm", "MESH2D\nE3T 1 1 2 3 1\n" + nodes)).diagnostics;
  };
  CHECK(warnings("ND 1 -72 41 0\nND 2 -71 41 0\nND 3 -72 42 0\n").at(0).code == Code::looks_like_degrees);
  CHECK(warnings("ND 1 -72 410 0\nND 2 -71 410 0\nND 3 -72 420 0\n").empty());
}
