// Data that smoothing could leave stale, or that the output could lack, is kept right or is named.
#include <algorithm>

#include "io/text.hpp"
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

std::string as_xml(const Mesh& mesh, Encoding encoding = Encoding::ascii) {
  const Scratch scratch;
  write(mesh, scratch / "out.vtu", {.encoding = encoding});
  CHECK(same_geometry(read(scratch / "out.vtu"), mesh));
  return contents(scratch / "out.vtu");
}

}  // namespace

TEST_CASE("files beside the mesh that hold values at its nodes are named") {
  const auto told = [](const fs::path& path, const ReadOptions& options = {}) {
    return warning(read(path, options), Code::companion_file);
  };
  CHECK(told(case_file("adcirc_with_fort13/fort.14")).ends_with(": \"fort.13\""));
  CHECK(told(case_file("adcirc_with_fort13/fort.14"), {.follow_references = false}).empty());

  const Scratch scratch;
  const std::string grid = contents(sample("plate.14"));
  const fs::path hgrid = scratch.put("hgrid.gr3", grid);
  scratch.put("other.gr3", replaced(grid, "12 12 !", "12 13 !"));
  scratch.put("fort.13", "of another grid\n120\n");
  scratch.put("vgrid.in", "2 !ivcor\n");
  CHECK(told(hgrid).empty());
  for (const std::string name : {"hgrid.ll", "drag.gr3", "salt.ic"}) scratch.put(name, grid);
  scratch.put("vgrid.in", "1 !ivcor\n");
  CHECK(told(hgrid).ends_with(": \"drag.gr3\", \"hgrid.ll\", \"salt.ic\", \"vgrid.in\""));

  const fs::path medit = scratch.put("a.mesh", contents(sample("plate.mesh")));
  CHECK(told(medit).empty());
  const fs::path solution = scratch.put("a.sol", contents(sample("size.sol")));
  CHECK(told(medit).ends_with(": \"a.sol\""));
  CHECK(told(medit, {.metric_file = solution}).empty());
}

TEST_CASE("Gmsh data at the corners of elements is named") {
  CHECK(has(warning(read(case_file("gmsh_element_node_data.msh")), Code::not_resampled),
            "\"u\" is given at the corners"));
}

TEST_CASE("further columns of a 2dm element are cell arrays") {
  const std::string text =
      "MESH2D\nND 1 0 0 0\nND 2 1 0 0\nND 3 1 1 0\nND 4 0 1 0\nE3T 1 1 2 3 1 5\nE3T 2 1 3 4 1 6.5\n";
  const Scratch scratch;
  const fs::path path = scratch.put("in.2dm", text);
  CHECK(has(warning(read(path), Code::not_resampled), "\"material_2\""));
  CHECK(has(dump(read(path)), "material_2 1 2 double 5 6.5"));
  CHECK(read(path, {.regions = "material_2"}).regions.at(0) == 5);
  CHECK(read(scratch.put("in.2dm", replaced(text, "6.5", "5"))).diagnostics.empty());
}

TEST_CASE("later time steps are kept only where they are on the same mesh") {
  const fs::path path = case_file("time_steps_in_one_file.vtu");
  const Mesh moving = read(path);
  CHECK(has(warning(moving, Code::data_dropped), "only the first"));
  CHECK(moving.points.at(0) == 0);
  REQUIRE(moving.fields.size() == 1);
  CHECK(moving.fields[0].values.at(0) == 0);

  const std::string from_one = replaced_all(replaced_all(contents(path), "TimeStep=\"1\"", "TimeStep=\"2\""),
                                            "TimeStep=\"0\"", "TimeStep=\"1\"");
  CHECK(same_mesh(read(Scratch().put("in.vtu", from_one)), moving));

  std::string text = contents(path);
  for (const auto& [later, first] :
       {std::pair{"\"2068\"", "\"352\""}, {"\"2812\"", "\"1060\""}, {"\"3192\"", "\"1440\""}}) {
    text = replaced(text, later, first);
  }
  const Mesh still = read(Scratch().put("in.vtu", text));
  CHECK(has(warning(still, Code::data_dropped), "no times"));
  CHECK(still.fields.at(1).values.at(0) == 1);
}

TEST_CASE("time steps whose base64 is wrapped are on the same mesh") {
  const auto step = [](int number, const char* attributes, const char* format, const std::string& data) {
    return io::cat("<DataArray type='Float32' TimeStep='", number, "' format='", format, "' ", attributes, '>', data,
                   "</DataArray>");
  };
  // The byte count, then (0, 0, 0), (1, 0, 0) and (0, 1, 0).
  const std::string points = "JAAAAAAAAAAAAAAAAAAAAAAAgD8A\nAAAAAAAAAAAAAAAAAIA/AAAAAA==";
  const std::string text =
      "<VTKFile type='UnstructuredGrid' version='0.1' byte_order='LittleEndian'><UnstructuredGrid TimeValues='0 1'>"
      "<Piece NumberOfPoints='3' NumberOfCells='1'><PointData>" +
      step(0, "Name='u'", "ascii", "1 2 3") + step(1, "Name='u'", "ascii", "4 5 6") + "</PointData><Points>" +
      step(0, "NumberOfComponents='3'", "binary", points) + step(1, "NumberOfComponents='3'", "binary", points) +
      "</Points><Cells><DataArray type='Int32' Name='connectivity' format='ascii'>0 1 2</DataArray>"
      "<DataArray type='Int32' Name='offsets' format='ascii'>3</DataArray>"
      "<DataArray type='UInt8' Name='types' format='ascii'>5</DataArray></Cells></Piece></UnstructuredGrid></VTKFile>";
  const Mesh mesh = read(Scratch().put("in.vtu", text));
  CHECK(mesh.points.at(7) == 1);
  CHECK(mesh.fields.at(1).values.at(0) == 4);
}

TEST_CASE("the field data of a parallel file and of its pieces is kept") {
  CHECK(has(dump(read(case_file("ghost_pieces/all.pvtu"))), "TimeValue 1 1 double 2.5"));
  const Scratch scratch;
  const auto with = [&](const std::string& first, const std::string& second) {
    for (const auto& [file, array] : {std::pair{"piece0.vtu", first}, {"piece1.vtu", second}}) {
      const std::string data = "<FieldData><DataArray type=\"Int32\" " + array + "</DataArray></FieldData><Piece";
      scratch.put(file, replaced(contents(case_file("ghost_pieces") / file), "<Piece", data));
    }
    return read(scratch.put("all.pvtu", contents(case_file("ghost_pieces/all.pvtu"))));
  };
  CHECK(has(dump(with("Name=\"a\">1", "Name=\"b\">2")), "TimeValue 1 1 double 2.5 a 1 1 int 1 b 1 1 int 2"));
  CHECK(with("Name=\"a\">1", "Name=\"a\">1").diagnostics.empty());
  CHECK(has(warning(with("Name=\"a\">1", "Name=\"a\">2"), Code::data_dropped), "field data"));
}

TEST_CASE("ids of any type are carried, with their role") {
  for (const std::string name : {"GlobalIds_float64.vtk", "GlobalIds_uint64.vtu"}) {
    const Mesh mesh = read(case_file(name));
    CHECK(mesh.fields.empty());
    CHECK(has(as_xml(mesh), "<PointData GlobalIds=\"id\""));
    CHECK(has(dump(mesh), " 0 1 2 3 4 5 6 7 8 9 10 "));
  }
  CHECK(read_edited(case_file("GlobalIds_float64.vtk"), "GLOBAL_IDS id", "PEDIGREE_IDS origin").fields.empty());
  const std::string by_name = "FIELD data 1\nGlobalNodeId 1 49 double";
  CHECK(read_edited(case_file("GlobalIds_float64.vtk"), "GLOBAL_IDS id double", by_name).fields.empty());
  CHECK(read_edited(sample("plate.vtu"), "Name=\"depth\"", "Name=\"id\"").fields.size() == 1);  // not whole numbers
}

TEST_CASE("roles are kept, and normals and tangents keep their unit length") {
  Mesh mesh = read(case_file("roles_tangents.vtu"));
  for (const Encoding encoding : {Encoding::ascii, Encoding::binary, Encoding::raw}) {
    for (const std::string role : {" Normals=\"n\"", " Tangents=\"tg\"", " ProcessIds=\"proc\""}) {
      CHECK(has(as_xml(mesh, encoding), role));
    }
  }
  const Scratch scratch;
  REQUIRE(mesh.fields.size() == 2);
  for (Field& field : mesh.fields) std::ranges::copy(std::vector{0.375, 0.0, 0.5}, field.values.begin());
  for (const std::string name : {"out.vtu", "out.vtk"}) {
    write(mesh, scratch / name);
    const Mesh again = read(scratch / name);
    REQUIRE(again.fields.size() == 2);
    for (const Field& field : again.fields) {
      CHECK(std::vector(field.values.begin(), field.values.begin() + 3) == std::vector{0.6, 0.0, 0.8});
      CHECK(field.values.size() == 3 * 49);
    }
  }
  Mesh vectors = read_edited(case_file("roles_tangents.vtu"), "Normals=", "Vectors=");
  vectors.fields[0].values = mesh.fields[0].values;
  CHECK(has(dump(vectors), "VECTORS n double 0.375 0 0.5 "));
}

TEST_CASE("cells that were edited are written, or refused") {
  const Scratch scratch;
  for (const std::string name : {"plate.vtu", "plate.su2"}) {
    Mesh mesh = read(sample(name));
    std::swap(mesh.connectivity[0], mesh.connectivity[1]);
    CHECK_THROWS_AS(write(mesh, scratch / name), ArgumentError);
    CHECK(!fs::exists(scratch / name));
    if (name == "plate.vtu") mesh.source.reset();
    write(mesh, scratch / "out.vtu");
    CHECK(same_geometry(read(scratch / "out.vtu"), mesh));
    mesh.connectivity[0] = 12;
    CHECK_THROWS_AS(write(mesh, scratch / "out.vtu"), ArgumentError);
  }
}

TEST_CASE("the number of arrays in a VTK file has a stated limit") {
  const Scratch scratch;
  std::string legacy = contents(case_file("material.vtk")) + "POINT_DATA 9\n";
  std::string xml;
  Mesh mesh = read(sample("plate.su2"));
  for (int i = 0; i < 2049; ++i) {
    const std::string name = "a" + std::to_string(i);
    legacy += "SCALARS " + name + " int\n0 0 0 0 0 0 0 0 0\n";
    xml += "<DataArray type=\"Int8\" Name=\"" + name + "\">0</DataArray>";
    mesh.fields.push_back({name, 1, std::vector<double>(12)});
  }
  legacy += "SCALARS last int\n0 0 0 0 0 0 0 0 0\n";
  xml = replaced(contents(sample("plate.vtu")), "<Piece", "<FieldData>" + xml + "</FieldData><Piece");
  CHECK(has(refusal(scratch.put("in.vtk", legacy)), "more arrays than the limit of 2048"));
  CHECK(has(refusal(scratch.put("in.vtu", xml)), "more arrays than the limit of 2048"));
  CHECK_THROWS_WITH(check_writable(mesh, scratch / "out.vtu"), doctest::Contains("limit of 2048"));
}
