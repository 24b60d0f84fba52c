// VTK's own formats: every array is kept, and ours are added.
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

const std::pair<std::string, WriteOptions> forms[] = {
    {"out.vtu", {}},
    {"out.vtu", {.encoding = Encoding::ascii}},
    {"out.vtu", {.encoding = Encoding::raw}},
    {"out.vtp", {}},
    {"out.vtk", {}},
    {"out.vtk", {.encoding = Encoding::binary}},
    {"out.vtk", {.legacy_version = LegacyVersion::v4_2}},
    {"out.vtk", {.encoding = Encoding::binary, .legacy_version = LegacyVersion::v4_2}}};

}  // namespace

TEST_CASE("arrays of every kind keep their values, types and names in every form of output") {
  const Scratch scratch;
  const Mesh mesh = read(sample("arrays.vtk"));
  CHECK(mesh.regions == std::vector<std::int64_t>{-3, 0, std::int64_t{1} << 40});
  CHECK(mesh.cell_ids == std::vector<std::int64_t>{1, 2, 3});
  CHECK(pinned_nodes(mesh) == std::vector{2});
  CHECK(has(dump(mesh), "1 0.2 0 1"));  // the lookup table
  for (const auto& form : forms) {
    write(mesh, scratch / form.first, form.second);
    const Mesh again = read(scratch / form.first);
    CHECK(again.points[3] == 5846925.123456789);
    CHECK(same_geometry(again, mesh));
    const std::string text = dump(again);
    for (const std::string part :
         {"TIME 1 1 double 0.30000000000000004", "notes 1 2 string first%20note%20<&>  ", "SCALARS region vtktypeint64",
          " 0 -3 0 1099511627776 ", "label 1 4 string corner b%C3%A4r c d", "flags 1 4 bit 1 0 0 1",
          "SCALARS a&b<c%22d float 1 LOOKUP_TABLE default 0.1 0.2 0.3 0.4 1e-40", " 0 1 2 3 18446744073709551615 ",
          "VECTORS flow double", "nan -inf 1e-310 METADATA COMPONENT_NAMES east north%20& up",
          "paint 3 5 unsigned_char 0 0 0 255 255 255 51 102 153", "TEXTURE_COORDINATES uv 2 float",
          "GLOBAL_IDS global vtkIdType 5 6 7 8 9"}) {
      CHECK_MESSAGE(has(text, part), form.first, ": ", part);
    }
  }
}

TEST_CASE("floating-point arrays are resampled, unless they are masks or carried") {
  const auto resampled = [](const ReadOptions& options) {
    std::string names;
    for (const Field& field : read(sample("arrays.vtk"), options).fields) names += field.name + ' ';
    return names;
  };
  CHECK(resampled({}) == "a&b<c\"d flow uv ");
  CHECK(resampled({.pin = "a&b<c\"d", .carry = {"uv"}}) == "flow ");
  CHECK(resampled({.carry = {"all"}}).empty());

  Mesh mesh = read(sample("arrays.vtk"));
  mesh.fields[0].values[4] = 1.0 / 3;
  CHECK(has(dump(mesh), "float 1 LOOKUP_TABLE default 0.1 0.2 0.3 0.4 0.33333334 "));
}

TEST_CASE("options name the regions, the pins and the metric") {
  const Mesh usual = read(sample("plate.vtu"));
  CHECK(usual.regions_from == "region");
  CHECK(usual.pins_from == "fixed");
  CHECK(usual.metric.empty());
  const Mesh bare = read(sample("plate.vtu"), {.regions = "none", .pin = "none", .metric = "depth"});
  CHECK((bare.regions.empty() && bare.pinned.empty() && bare.regions_from.empty() && bare.pins_from.empty()));
  CHECK(bare.metric_components == 1);
  CHECK(bare.metric == bare.fields.at(0).values);
  CHECK(has(refusal(sample("plate.vtu"), {.regions = "zone"}), "no cell array \"zone\"; the mesh has \"region\""));
  CHECK(has(refusal(sample("arrays.vtk"), {.metric = "uv"}), "has 2 components"));
  CHECK(has(refusal(sample("arrays.vtk"), {.pin = "flow"}), "has 3 components"));
}

TEST_CASE("the quality arrays follow the file's cells, and replace only themselves") {
  const Scratch scratch;
  Mesh mesh = read(sample("arrays.vtk"));
  mesh.quality = {0.5, 0.25, -0.125};
  mesh.quality_before = {0.1, 0.2, 0.3};
  mesh.colors = {-1, -1, -1, -1, 0};
  mesh.points[12] += 0.5;
  const std::string text = dump(mesh);
  CHECK(has(text, "planish_quality 1 4 double 1 0.5 0.25 -0.125 planish_quality_before 1 4 double 1 0.1 0.2 0.3"));
  CHECK(has(
      text,
      "planish_displacement 3 5 double 0 0 0 0 0 0 0 0 0 0 0 0 0.5 0 0 planish_color 1 5 vtktypeint64 -1 -1 -1 -1 0"));
  CHECK(!has(dump(mesh, false), "planish_"));

  write(mesh, scratch / "once.vtu");
  Mesh again = read(scratch / "once.vtu");
  CHECK(again.fields.size() == mesh.fields.size());
  again.quality = {0.75, 0.75, 0.75};
  CHECK(!has(replaced(dump(again), "planish_quality 1 4 double 1 0.75", ""), "planish_quality "));
}

TEST_CASE("pieces are read whole, and the points that they share are pinned") {
  Mesh mesh = read(sample("arrays.vtu"));
  CHECK(mesh.connectivity == std::vector{0, 1, 3, 2, 4, 5, 6, 5, 6, 7});  // a pixel, then a strip
  CHECK(pinned_nodes(mesh) == std::vector{1, 3, 4, 6});
  mesh.quality = {0.5, 0.25, 0.75};
  CHECK(has(dump(mesh), "label 1 2 string a b flags 1 2 bit 1 0"));
  CHECK(has(dump(mesh), "SCALARS planish_quality double 1 LOOKUP_TABLE default 0.5 0.25 "));

  const Scratch scratch;
  const std::string piece = contents(sample("plate.vtu"));
  scratch.put("a.vtu", piece);
  scratch.put("b.vtu", replaced(replaced(piece, "1.25 0.75", "1.5 0.75"), "2.375", "2.5"));
  const fs::path parallel = scratch.put("in.pvtu", R"(<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>
      <Piece Source="a.vtu"/><Piece Source="b.vtu"/></PUnstructuredGrid></VTKFile>)");
  const Mesh whole = read(parallel);
  CHECK(whole.cell_count() == 24);
  CHECK(pinned_nodes(whole).size() == 20);
  CHECK(whole.fields.at(0).values.at(12 + 5) == 4.75);
  CHECK(native_extension(whole) == ".vtu");
  scratch.put("b.vtu", replaced(piece, ">0 1 1 2", ">0 12 1 2"));
  CHECK(has(refusal(parallel), "in.pvtu: " + (scratch / "b.vtu").string() + ": cell 0 refers to node 12"));
  scratch.put("b.vtu", replaced(piece, "Name=\"fixed\"", "Name=\"other\""));
  CHECK(has(refusal(parallel), "\"fixed\" is not in every piece"));
}

TEST_CASE("structured grids become quads") {
  for (const std::string& name : samples("grid")) {
    CAPTURE(name);
    const Mesh mesh = read(sample(name));
    CHECK(mesh.points == std::vector<double>{1, 0, 0, 3, 0, 0, 5, 0, 0, 1, 0, 4, 3, 0, 4, 5, 0, 4});
    CHECK(mesh.connectivity == std::vector{0, 1, 4, 3, 1, 2, 5, 4});
    CHECK(has(dump(mesh), "CELL_TYPES 2 9 9"));
  }
}

TEST_CASE("arrays with the same name are both kept") {
  const Scratch scratch;
  const Mesh mesh = read(scratch.put("in.vtk", replaced(contents(sample("plate-4.2.vtk")), "fixed", "depth")));
  CHECK(has(dump(mesh), "depth_2 1 12 unsigned_char 0 0 0 1"));
}

TEST_CASE("legacy output takes a name like a keyword, and refuses one that VTK could not read back") {
  const Scratch scratch;
  Mesh mesh = read(sample("plate.vtu"));
  mesh.fields.push_back({"metadata", 1, mesh.fields[0].values});
  write(mesh, scratch / "out.vtk");
  CHECK(read(scratch / "out.vtk").fields.at(1).name == "metadata");
  mesh.fields[1].name.assign(300, 'n');
  CHECK_THROWS_AS(write(mesh, scratch / "out.vtk"), FileError);
}

TEST_CASE("a mesh built in code is written with its constraints") {
  const Scratch scratch;
  Mesh mesh = read(sample("plate.vtu"));
  mesh.source.reset();
  for (const std::string name : {"out.vtu", "out.vtk"}) {
    write(mesh, scratch / name);
    CHECK(same_mesh(read(scratch / name), mesh));
  }
  CHECK_THROWS_AS(write(mesh, scratch / "out.msh"), FileError);
  mesh.connectivity[0] = 12;
  CHECK_THROWS_AS(write(mesh, scratch / "out.vtu"), ArgumentError);
}
