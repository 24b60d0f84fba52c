// What holds nodes in place: regions, hidden cells, periodic sides, a model's points, and pins by name.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

const Tags two_materials{1, 1, 2, 2, 1, 1, 2, 2};
/// The left and the right side of a grid of 7 by 7 nodes.
const Ints both_sides{0, 6, 7, 13, 14, 20, 21, 27, 28, 34, 35, 41, 42, 48};

/// The eight triangles of material.vtk, with these lines in the place of its cell array.
Mesh with_arrays(const std::string& arrays, const ReadOptions& options = {}) {
  return read_edited(case_file("material.vtk"), "SCALARS material int\nLOOKUP_TABLE default\n1 1 2 2 1 1 2 2", arrays,
                     options);
}

std::string scalars(const std::string& name_and_type, const std::string& values = "1 1 2 2 1 1 2 2") {
  return "SCALARS " + name_and_type + "\nLOOKUP_TABLE default\n" + values + '\n';
}

/// An SU2 file with two markers: a bent line of four nodes, and its image under this matrix, shifted.
Mesh with_copied_marker(double xx, double xy, double yx, double yy) {
  const double bent[4][2] = {{0, 0}, {1, 0.25}, {1.5, 1}, {3, 1.125}};
  std::ostringstream text;
  text << "NDIME= 2\nNELEM= 1\n5 0 1 4\nNPOIN= 8\n";
  for (const auto& p : bent) text << p[0] << ' ' << p[1] << '\n';
  for (const auto& p : bent) text << xx * p[0] + xy * p[1] << ' ' << yx * p[0] + yy * p[1] + 9 << '\n';
  text << "NMARK= 2\nMARKER_TAG= a\nMARKER_ELEMS= 3\n3 0 1\n3 1 2\n3 2 3\n"
       << "MARKER_TAG= b\nMARKER_ELEMS= 3\n3 7 6\n3 4 5\n3 6 5\n";
  return read(Scratch().put("in.su2", text.str()));
}

/// The nodes that these names pin, and nothing else does.
Ints pinned_by(const fs::path& path, const std::vector<std::string>& names) {
  Ints nodes = pinned_nodes(read(path, {.pins = names}));
  const Ints anyway = pinned_nodes(read(path));
  std::erase_if(nodes, [&](int node) { return std::ranges::count(anyway, node) != 0; });
  return nodes;
}

}  // namespace

TEST_CASE("other tools' names give regions, in any spelling") {
  for (const std::string name : {"material", "MATERIAL", "Material_ID", "Region", "ElementBlockIds", "nastran:ref"}) {
    const Mesh mesh = with_arrays(scalars(name + " int"));
    CHECK(mesh.regions == two_materials);
    CHECK(mesh.regions_from == name);
    CHECK(mesh.diagnostics.empty());
  }
  CHECK(with_arrays(scalars("Material float")).regions == two_materials);
  CHECK(with_arrays(scalars("material float", "0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8")).regions.empty());
  CHECK(with_arrays(scalars("region int", "7 7 7 7 7 7 7 7") + scalars("material int")).regions == two_materials);
}

TEST_CASE("a cell array that could be regions is named, if it is passed over") {
  const auto told = [](const Mesh& mesh) { return warning(mesh, Code::regions_ignored); };
  const Mesh mesh = with_arrays(scalars("rock int"));
  CHECK(mesh.regions.empty());
  CHECK(has(told(mesh), "\"rock\""));
  CHECK(has(told(with_arrays(scalars("region int") + scalars("material int", "1 1 1 1 2 2 2 2"))), "\"material\""));

  CHECK(told(with_arrays(scalars("rock int"), {.regions = "none"})).empty());
  CHECK(told(with_arrays(scalars("rock int"), {.regions = "rock"})).empty());
  CHECK(told(with_arrays(scalars("rock int") + scalars("material int"))).empty());
  CHECK(told(with_arrays(scalars("wall-gmsh:bounding_entities int"))).empty());
  CHECK(told(with_arrays(scalars("number int", "0 1 2 3 4 5 6 7"))).empty());
  CHECK(told(with_arrays(scalars("rock int", "3 3 3 3 3 3 3 3"))).empty());
}

TEST_CASE("hidden cells are not in the mesh, hold their nodes, and are written back") {
  const Scratch scratch;
  Mesh mesh = read(case_file("blanked_obstacle.vts"));
  CHECK(mesh.cell_count() == 60);
  CHECK(pinned_nodes(mesh) == Ints{30, 31, 32, 39, 40, 41, 48, 49, 50});
  CHECK(Tags{mesh.cell_ids.at(26), mesh.cell_ids.at(27)} == Tags{26, 29});
  CHECK(mesh.diagnostics.empty());
  mesh.quality.assign(60, 0.5);
  CHECK(has(dump(mesh), "CELL_TYPES 64"));
  CHECK(has(dump(mesh), " 0.5 1 1 0.5 0.5 0.5 0.5 0.5 0.5 1 1 0.5 "));
  for (const std::string name : {"out.vtu", "out.vtk"}) {
    write(mesh, scratch / name);
    CHECK(same_mesh(read(scratch / name), mesh));
  }
}

TEST_CASE("each way to mark a ghost counts, and the other bits do not") {
  for (const std::string& array :
       {scalars("vtkGhostType unsigned_char", "1 16 2 4 0 0 0 0"),
        scalars("vtkGhostLevels unsigned_char", "2 0 0 0 0 0 0 0"), scalars("avtGhostZones int", "4 0 0 0 0 0 0 0")}) {
    const Mesh mesh = with_arrays(array + scalars("material int"));
    CHECK(pinned_nodes(mesh) == Ints{0, 1, 4});
    CHECK(mesh.regions == Tags(two_materials.begin() + 1, two_materials.end()));
  }
  const Mesh by_points = with_arrays("POINT_DATA 9\n" + scalars("vtkGhostType unsigned_char", "0 0 2 0 0 0 0 0 1"));
  CHECK(by_points.cell_count() == 7);
  CHECK(pinned_nodes(by_points) == Ints{1, 2, 5, 8});
  CHECK_THROWS_WITH(with_arrays(scalars("avtGhostZones int")), doctest::Contains("a hidden or a ghost cell"));
  CHECK(read(case_file("ghost_pieces/all.pvtu")).cell_count() == 200);
}

TEST_CASE("the file of one Gmsh partition has ghosts, and the file of all has none") {
  const Scratch scratch;
  const fs::path path = case_file("gmsh_partition_with_ghosts.msh");
  const Mesh mesh = read(path);
  CHECK(mesh.cell_ids == Tags{7, 8, 11, 12, 13, 14, 15});
  CHECK(pinned_nodes(mesh) == Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  write(mesh, scratch / "out.msh");
  CHECK(contents(scratch / "out.msh") == contents(path));
  CHECK(has(dump(mesh), "CELL_TYPES 15"));
  write(mesh, scratch / "out.vtu");
  CHECK(same_mesh(read(scratch / "out.vtu"), mesh));

  const Mesh whole = read(case_file("gmsh_partitions.msh"));
  CHECK(whole.cell_count() == 14);
  for (std::size_t node = 8; node < whole.node_count(); ++node) CHECK(whole.pinned.at(node) == 0);
}

TEST_CASE("ADCIRC's periodic pairs stay") {
  CHECK(pinned_nodes(read(case_file("adcirc_periodic_94.14"))) == both_sides);
}

TEST_CASE("SU2 markers that are shifted or turned copies stay") {
  const Mesh mesh = read(case_file("su2_per1_per2.su2"));
  for (const int node : both_sides) CHECK(mesh.pinned.at(node) == 1);
  CHECK(has(warning(mesh, Code::periodic_pinned), "\"per1\", \"per2\""));

  CHECK(pinned_nodes(with_copied_marker(1, 0, 0, 1)).size() == 8);
  CHECK(pinned_nodes(with_copied_marker(std::cos(1), -std::sin(1), std::sin(1), std::cos(1))).size() == 8);
  for (const Mesh& other : {with_copied_marker(1, 0, 0, -1), with_copied_marker(1.05, 0, 0, 1.05)}) {
    CHECK(other.pinned.empty());
    CHECK(other.diagnostics.empty());
  }
}

TEST_CASE("nodes on the points and the embedded curves of a Gmsh model stay") {
  CHECK(pinned_nodes(read(case_file("gmsh_curve_in_two_groups_4.1.msh"))) == Ints{0, 1, 2, 3, 4});
  CHECK(pinned_nodes(read(case_file("gmsh_embedded_curve.msh"))) == Ints{0, 1, 2, 3, 4, 5, 22, 23, 24});
  // In MSH 2, a point shows where one group goes from one curve to the next.
  CHECK(pinned_nodes(read_edited(sample("plate-2.2.msh"), "\n1 1 2 7 17 ", "\n1 1 2 7 99 ")) == Ints{1, 3, 11});
}

TEST_CASE("markers, groups and node strings are pinned by name") {
  const Ints bottom{0, 1, 2};  // its last node is pinned anyway
  CHECK(pinned_by(sample("plate.su2"), {"bottom"}) == bottom);
  CHECK(pinned_by(sample("plate.14"), {"open_1"}) == bottom);
  CHECK(pinned_by(sample("plate.14"), {"open"}) == bottom);
  for (const std::string name : {"plate.mesh", "plate.vtu", "plate-2.2-big.msh", "plate-4.1-little.msh"}) {
    CHECK_MESSAGE(pinned_by(sample(name), {"7"}) == bottom, name);
  }
  const fs::path groups = case_file("gmsh_curve_in_two_groups_4.1.msh");
  CHECK(pinned_by(groups, {"heater"}) == Ints{5, 6});
  CHECK(pinned_by(groups, {"heater", "walls"}).size() == 14);
  CHECK(read(groups, {.pin = "heater", .pins = {"walls", "heater"}}).pins_from == "heater, walls");
  CHECK(has(refusal(groups, {.pins = {"heter"}}),
            "\"heter\", and no marker, group or set of that name; the mesh has \"walls\", \"2\", \"heater\""));

  const std::string names = "$PhysicalNames\n2\n1 7 \"sea wall\"\n2 1 \"left\"\n$EndPhysicalNames\n$Elements";
  const auto named = [&](const std::string& name) {
    return pinned_nodes(read_edited(sample("plate-2.2.msh"), "$Elements", names, {.pins = {name}}));
  };
  CHECK(named("sea wall") == Ints{0, 1, 2, 3, 11});
  CHECK(named("left") == Ints{0, 1, 3, 4, 5, 8, 9, 11});
  for (const std::string name : {"5", "the inflow"}) {
    const Mesh mesh = read_edited(sample("plate.2dm"), "-4 1", "-4 5 \"the inflow\"", {.pins = {name}});
    CHECK(pinned_nodes(mesh) == Ints{0, 1, 2, 3});
  }
}

TEST_CASE("pins add to the usual array, unless that is replaced or turned off") {
  const auto pinned = [](const ReadOptions& options) { return pinned_nodes(read(sample("plate.vtu"), options)); };
  CHECK(pinned({.pins = {"7"}}) == Ints{0, 1, 2, 3, 11});
  CHECK(pinned({.pin = "7"}) == Ints{0, 1, 2, 3, 11});
  CHECK(pinned({.pins = {"7", "none"}}) == Ints{0, 1, 2, 3});
  CHECK(pinned({.pin = "none", .pins = {"7"}}) == Ints{0, 1, 2, 3});
  const Mesh by_array = read(sample("plate.vtu"), {.pins = {"depth"}});
  CHECK(by_array.pins_from == "fixed, depth");
  CHECK(by_array.fields.empty());
  CHECK(has(refusal(sample("plate.vtu"), {.pins = {"8"}}), "the mesh has \"depth\", \"fixed\", \"7\""));
}
