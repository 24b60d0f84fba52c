// OBJ, OFF, PLY and STL. make_samples.py describes the tent.
#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

/// The coordinates of each cell's corners, since STL numbers its nodes as they come.
std::vector<double> corner_points(const Mesh& mesh) {
  std::vector<double> values;
  for (const int node : mesh.connectivity)
    values.insert(values.end(), &mesh.points[3 * node], &mesh.points[3 * node] + 3);
  return values;
}

std::vector<double>& values_of_field(Mesh& mesh, const std::string& name) {
  const auto found = std::ranges::find(mesh.fields, name, &Field::name);
  REQUIRE_MESSAGE(found != mesh.fields.end(), name);
  return found->values;
}

/// A row of squares, as triangles with a texture. The last texture point is not used.
std::string textured_row(int squares) {
  std::string text;
  const auto corner = [](int node) { return ' ' + std::to_string(node) + '/' + std::to_string(node); };
  for (int node = 0; node < 2 * squares + 2; ++node) {
    const std::string place = std::to_string(node / 2) + ' ' + std::to_string(node % 2);
    text += io::cat("v ", place, " 0\nvt ", place, "\n");
  }
  for (int n = 1; n < 2 * squares; n += 2) {
    text += "f" + corner(n) + corner(n + 2) + corner(n + 3) + "\nf" + corner(n) + corner(n + 3) + corner(n + 1) + '\n';
  }
  return "vt 9 9\n" + text;
}

}  // namespace

TEST_CASE("every surface format gives the same tent, and hands it back") {
  const Scratch scratch;
  for (const std::string& name : samples("tent")) {
    CAPTURE(name);
    Mesh mesh = read(scratch.put("mesh", contents(sample(name))));
    CHECK(name.ends_with(native_extension(mesh)));
    REQUIRE(mesh.node_count() == 12);
    CHECK(corner_points(mesh) == corner_points(read(sample("tent.off"))));
    CHECK(mesh.diagnostics.empty());
    CHECK(mesh.single_precision == (has(name, ".ply") || name == "tent-binary.stl"));
    const Tags regions =
        name == "tent.stl" ? Tags{1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2} : read(sample("plate.vtu")).regions;
    CHECK(mesh.regions == (name == "tent.off" ? Tags{} : regions));
    write(mesh, scratch / name);
    CHECK(contents(scratch / name) == contents(sample(name)));

    // Moves an inner node, and flips the edge in the second square.
    Ints& cells = mesh.connectivity;
    mesh.points[3 * cells[2] + 2] = 0.375;
    std::ranges::copy(Ints{cells[6], cells[7], cells[11], cells[7], cells[8], cells[11]}, cells.begin() + 6);
    for (const std::string& out : {name, std::string("out.vtu")}) {
      write(mesh, scratch / out);
      CHECK(corner_points(read(scratch / out)) == corner_points(mesh));
    }
  }
}

TEST_CASE("resampled colours stay whole, and normals keep their length") {
  const Scratch scratch;
  for (const std::string name : {"tent.off", "tent.ply", "tent-big.ply", "tent.obj"}) {
    CAPTURE(name);
    Mesh mesh = read(sample(name));
    const std::string color = has(name, ".ply") ? "red" : "color";
    values_of_field(mesh, color)[0] = 7.75;
    std::ranges::copy(std::vector{0.0, 0.5, 0.0}, values_of_field(mesh, "Normals").begin());
    write(mesh, scratch / name);
    mesh = read(scratch / name);
    CHECK(values_of_field(mesh, color)[0] == (name == "tent.obj" ? 7.75 : 8));
    CHECK(values_of_field(mesh, "Normals")[1] == 1);
  }
}

TEST_CASE("STL") {
  const Scratch scratch;
  const auto facet = [](const std::string& a, const std::string& b, const std::string& c) {
    return "facet normal 0.0 0 1\nouter loop\nvertex " + a + "\nvertex " + b + "\nvertex " + c +
           "\nendloop\nendfacet\n";
  };
  const std::string text = "solid a part\n" + facet("0 0 0", "1 0 0", "0 1 0") + facet("1 0 0", "1 1 0", "-0 1.0 0") +
                           replaced(facet("0 0 0", "0 0 0", "1 0 0"), "0.0", "-1.#IND00") + "endsolid\n";
  Mesh mesh = read(scratch.put("in.stl", text));
  CHECK(mesh.connectivity == Ints{0, 1, 2, 1, 3, 2});
  CHECK(pinned_nodes(mesh) == Ints{0, 1});
  CHECK(!warning(mesh, Code::cells_left_out).empty());
  std::ranges::copy(std::vector{1.0, 0.0, 1.0}, mesh.points.begin() + 9);
  write(mesh, scratch / "out.stl");
  CHECK(contents(scratch / "out.stl") ==
        replaced(text, "0.0 0 1\nouter loop\nvertex 1 0 0\nvertex 1 1 0",
                 "-0.70710677 -0.70710677 0.0\nouter loop\nvertex 1 0 0\nvertex 1 0.0 1.0"));
  CHECK(pinned_nodes(read(sample("tent.stl"), {.pins = {"front"}})).size() == 8);
}

TEST_CASE("OBJ") {
  const Scratch scratch;
  SUBCASE("polygons, lines, points, numbers that count back and continued lines") {
    const std::string text =
        "o lid\nv 0 0\nv 2 0\nv 3 1\nv 1 \\\n 2\nv 0 1\nv 3 2\nf 1//1 2 3\\\n 4 5\nusemtl red paint\nf -1 -3 -4\nl 1 2 "
        "3\np 5\n";
    const Mesh mesh = read(scratch.put("in.obj", text), {.pins = {"red paint"}});
    CHECK(mesh.connectivity == Ints{0, 1, 2, 3, 4, 5, 3, 2});
    CHECK(mesh.regions == Tags{1, 2});
    CHECK(mesh.lines == Ints{0, 1, 1, 2});
    CHECK(pinned_nodes(mesh).size() == 6);
    CHECK(mesh.labels_from == "numbers that count back");
  }
  SUBCASE("a seam of the texture stays, with the nodes beside it") {
    const std::string text = replaced(textured_row(6), "f 1/1 3/3 4/4", "f 1/15 3/3 4/4");
    Mesh mesh = read(scratch.put("in.obj", text));
    CHECK(pinned_nodes(mesh) == Ints{0, 1, 2, 3});
    CHECK(mesh.labels_from == "seams of normals or texture");
    values_of_field(mesh, "texture")[2 * 8] = 0.5;
    write(mesh, scratch / "out.obj");
    CHECK(contents(scratch / "out.obj") == replaced(text, "vt 3 1", "vt 0.5 1"));
    CHECK(read(scratch / "in.obj", {.carry = {"texture"}}).pinned.empty());
  }
  SUBCASE("what cannot be resampled is named") {
    const Mesh torn = read(scratch.put("in.obj", replaced(textured_row(1), "f 1/1", "f 1/5")));
    CHECK((torn.pinned.empty() && has(warning(torn, Code::not_resampled), "texture")));
    CHECK(has(warning(read_edited(sample("tent.obj"), "f 1/1/1", "f 1/1/2"), Code::not_resampled), "normals"));
  }
}

TEST_CASE("OFF with no keyword, with one that touches its count, and in the plane") {
  const Scratch scratch;
  const std::string body = "4 2 0\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2 255 0 0\n3 1 3 2 0 0 255\n";
  for (const std::string& text :
       {body, "OFF" + body, "nOFF\n2\n" + replaced_all(replaced(body, "255 0 0", "1"), " 0\n", "\n")}) {
    const Mesh mesh = read(scratch.put("in.off", text));
    CHECK(mesh.connectivity == Ints{0, 1, 2, 1, 3, 2});
    CHECK(mesh.points[10] == 1);
    CHECK(mesh.labels_from == "the faces' colours");
  }
}

TEST_CASE("PLY") {
  const Mesh tent = read(sample("tent-little.ply"));
  CHECK(tent.lines == Ints{0, 1, 1, 2, 2, 3});
  CHECK(pinned_nodes(tent) == Ints{3, 11});
  const Mesh mesh = read(Scratch().put(
      "in.ply",
      "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar float texcoord\nproperty list uchar int "
      "vertex_index\n"
      "element vertex 3\nproperty double y\nproperty double x\nend_header\n2 0.5 0.5 3 0 1 2\n0 0\n0 0.1\n1 0\n"));
  CHECK(mesh.points == std::vector{0.0, 0.0, 0.0, 0.1, 0.0, 0.0, 0.0, 1.0, 0.0});
  CHECK(has(warning(mesh, Code::not_resampled), "\"texcoord\""));
}
