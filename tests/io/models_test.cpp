// Abaqus and Exodus II, and what their sets and conditions hold. make_samples.py describes the model.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/netcdf/child.hpp"
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;

namespace {

/// 5 x 5 nodes, numbered from 1 row by row, and 16 quads likewise.
Mesh read_deck(const std::string& more, const ReadOptions& options = {}, const std::string& type = "CPS4") {
  std::string text = "*NODE, NSET=all\n";
  for (int n = 0; n < 25; ++n) {
    text += std::to_string(n + 1) + ", " + std::to_string(n % 5) + ", " + std::to_string(n / 5) + '\n';
  }
  text += "*ELEMENT, TYPE=" + type + ", ELSET=all\n";
  for (int cell = 0; cell < 16; ++cell) {
    text += std::to_string(cell + 1);
    for (const int step : {1, 2, 7, 6}) text += ", " + std::to_string(cell + cell / 4 + step);
    text += '\n';
  }
  return read(Scratch().put("in.inp", text + more + '\n'), options);
}

}  // namespace

TEST_CASE("both formats give the same model, and hand it back") {
  const Scratch scratch;
  for (const std::string name : {"model.inp", "model.exo"}) {
    CAPTURE(name);
    Mesh mesh = read(scratch.put("mesh", contents(sample(name))));
    CHECK(name.ends_with(native_extension(mesh)));
    CHECK(same_geometry(mesh, read(sample("plate.vtu"))));
    CHECK(std::ranges::count(mesh.regions, mesh.regions.at(0)) == 6);
    CHECK(mesh.lines == Ints{0, 1, 1, 2, 2, 3});
    CHECK(pinned_nodes(mesh) == Ints{3, 11});
    CHECK(mesh.diagnostics.empty());
    CHECK(std::set(mesh.labels.begin(), mesh.labels.begin() + 6).size() == 4);  // a side belongs to its element
    CHECK(pinned_nodes(read(sample(name), {.pins = {"none", "bottom"}})) == Ints{0, 1, 2, 3});
    CHECK(pinned_nodes(read(sample(name), {.pins = {"back"}})) == Ints{3, 4, 5, 6, 7, 8, 9, 10, 11});
    write(mesh, scratch / name);
    CHECK(contents(scratch / name) == contents(sample(name)));

    mesh.points[15] = 1.125;
    for (Field& field : mesh.fields) field.values[5] += 0.5;
    std::ranges::copy(Ints{5, 6, 9, 6, 10, 9}, mesh.connectivity.begin() + 24);
    for (const std::string& out : {name, std::string("out.vtu")}) {
      write(mesh, scratch / out);
      CHECK(same_mesh(read(scratch / out), mesh));
    }
  }
}

TEST_CASE("Exodus II") {
  const Scratch scratch;
  SUBCASE("each time step of a nodal variable is a field") {
    Mesh mesh = read(sample("model.exo"), {.carry = {"depth_step_1"}});
    REQUIRE(mesh.fields.size() == 1);
    CHECK(mesh.fields[0].name == "depth");
    CHECK(std::exchange(mesh.fields[0].values[5], 3) == 4.75);
    write(mesh, scratch / "out.e");
    CHECK(read(scratch / "out.e").fields.at(1).values[5] == 3);
    CHECK(fs::file_size(scratch / "out.e") == fs::file_size(sample("model.exo")));
  }
  SUBCASE("coordinates that are integers, and so could not be written back, are refused") {
    constexpr std::size_t name_to_type = 27;
    constexpr char integers = 4;
    std::string bytes = contents(sample("model.exo"));
    bytes.at(bytes.find("coordy") + name_to_type) = integers;
    CHECK(has(refusal(scratch.put_like("model.exo", bytes)), "\"coordy\": it does not hold floating-point numbers"));
  }
  SUBCASE("a file without records is read, unless they would begin outside it") {
    constexpr std::size_t count_of_records = 7;
    constexpr std::size_t name_to_begin = 44;
    std::string bytes = contents(sample("model.exo"));
    bytes.at(count_of_records) = 0;
    CHECK(read(scratch.put_like("model.exo", bytes)).node_count() == 12);
    bytes.at(bytes.find("vals_nod_var1") + name_to_begin) = 0x70;
    CHECK(has(refusal(scratch.put_like("model.exo", bytes)), "\"vals_nod_var1\" ends outside the file"));
  }
  SUBCASE("netCDF-4") {
    Mesh mesh = read(case_file("inclusion.exo"));
    CHECK(mesh.connectivity == read(case_file("inclusion.inp")).connectivity);
    mesh.points[300] += 0.001;
    write(mesh, scratch / "out.exo");
    CHECK(same_mesh(read(scratch / "out.exo"), mesh));
    CHECK(same_mesh(read(scratch / "out.exo", {.follow_references = false}), mesh));
    CHECK(has(refusal(scratch.put("in.exo", contents(case_file("inclusion.exo")).substr(0, 50000))), "in.exo: "));
    CHECK_THROWS_AS(read(sample("model.exo"), {.max_bytes = 100}), TooLargeError);
  }
}

TEST_CASE("UGRID") {
  const Scratch scratch;
  SUBCASE("the bed is known, and each step is a field") {
    const Mesh mesh = read(case_file("ugrid.nc"));
    CHECK((mesh.orthogonal && !mesh.lonlat));
    REQUIRE(mesh.fields.size() == 3);
    CHECK((mesh.fields[0].kind == FieldKind::elevation && mesh.fields[0].fill_value == -999));
    CHECK((mesh.fields[1].name == "salt_step_1" && mesh.fields[2].kind == FieldKind::quantity));
  }
  SUBCASE("faces are found across the date line") {
    const Mesh mesh = read(case_file("ugrid_old_net.nc"));
    CHECK(mesh.lonlat);
    CHECK(mesh.connectivity == Ints{0, 1, 4, 0, 4, 3, 1, 2, 4, 2, 3, 4});
  }
  SUBCASE("flips that a program makes are refused") {
    Mesh mesh = read(case_file("ugrid.nc"));
    std::ranges::copy(Ints{0, 1, 2, 0, 2, 4}, mesh.connectivity.begin());
    CHECK_THROWS_WITH_AS(write(mesh, scratch / "out.nc"), doctest::Contains("keeps its cells"), FileError);
  }
}

TEST_CASE("the process of the netCDF library has no files, and may crash") {
  const std::string path = sample("model.exo").string();
  const io::ChildProcess child([&](const io::Channel& parent, io::Allowance&) {
    const bool confined = open(path.c_str(), O_RDONLY) < 0 && fcntl(STDERR_FILENO, F_GETFD) < 0;
    parent.send(&confined, sizeof confined);
    std::abort();
  });
  bool confined = false;
  child.channel().receive(&confined, sizeof confined);
  CHECK(confined);
  CHECK_THROWS_AS(child.channel().receive(&confined, sizeof confined), io::Channel::Broken);
}

TEST_CASE("a set or a condition holds its rim, and a force all its nodes") {
  const std::string corner = "*NSET, NSET=corner\n1, 2, 3, 6, 7, 8,\n11, 12, 13\n";
  const Ints rim{2, 7, 10, 11, 12};
  CHECK(read_deck("*BOUNDARY\nall, 3, 3\n*CLOAD\nALL, 1, 2.\n*DLOAD\nall, GRAV, 9.8").pinned.empty());
  CHECK(pinned_nodes(read_deck(corner)) == rim);
  CHECK(pinned_nodes(read_deck(corner + "*CLOAD\ncorner, 1, 2.")).size() == 9);
  CHECK(pinned_nodes(read_deck("*DLOAD\n1, BX, 1.\n2, BX, 1.\n5, BX, 1.\n6, BX, 1.")) == rim);
  CHECK(pinned_nodes(read_deck("*NSET, NSET=a, GENERATE\n7, 9000000000, 6\n*BOUNDARY\n2, 1")) ==
        Ints{1, 6, 12, 18, 24});
  CHECK(pinned_nodes(read_deck("*EQUATION\n2\n7, 1, 1., 9, 3, -1.\n*MPC\nTIE, 12, 13")) == Ints{6, 8, 11, 12});
  CHECK(pinned_nodes(read_deck("*ELEMENT, TYPE=SPRINGA\n17, 7, 9,\n18, 8, 9")) == Ints{6, 7, 8});

  std::string same = "*TEMPERATURE";
  std::string varied = same;
  for (int node = 1; node <= 25; ++node) {
    same += '\n' + std::to_string(node) + ", 20.";
    varied += '\n' + std::to_string(node) + ", " + std::to_string(node);
  }
  CHECK(read_deck(same).pinned.empty());
  CHECK(has(warning(read_deck(varied), Code::not_resampled), "hold 25 of the 25 nodes"));
}

TEST_CASE("loaded edges become lines, unless they are all the edges") {
  const Mesh mesh = read_deck("*DLOAD\n1, P1, 1.\n2, P1, 1.\n3, P1, 2.\n6, P2, 1.");
  CHECK(mesh.lines == Ints{0, 1, 1, 2, 7, 12, 2, 3});
  CHECK(mesh.line_tags == Tags{-1, -1, -1, -2});
  CHECK(read_deck("*SURFACE, NAME=a\n1, E2\n2, S3\n3, SPOS", {}, "S4R").lines == Ints{1, 6, 1, 2});
  CHECK(read_deck("*SURFACE, NAME=a\nall, S1\nall, S2\nall, S3\nall, S4").lines.empty());
}

TEST_CASE("elements are in one region if they are in the same sets") {
  const Mesh mesh = read_deck("*ELSET, ELSET=a\n1, 2\n*ELSET, ELSET=\"b, c\"\n2, 3\n*ELSET, ELSET=d\nA, 4");
  CHECK(Tags(mesh.regions.begin(), mesh.regions.begin() + 6) == Tags{1, 2, 3, 4, 5, 5});
}

TEST_CASE("parts have their own numbers, and second-order elements go over several lines") {
  const std::string mesh_of_part =
      "*Node\n1,,\t0.\n2, 2., 0.\n3, 0., 2.\n4, 1.\n5, 1., 1.\n6, 0., 1.\n"
      "*Element, type=CAX6M\n1, 1, 2, 3,\n** between\n4, 5, 6\n*Element, type=T2D3\n2, 2, 5, 3\n";
  const std::string text = "*Part, name=a\n" + mesh_of_part + "*End Part\n*Part, name=b\n*End Part\n*Assembly\n" +
                           "*Instance, name=b-1, part=b\n" + mesh_of_part + "*End Instance\n*End Assembly\n" +
                           "*Cload\nB-1.5, 1, 1.\n";
  const Scratch scratch;
  Mesh mesh = read(scratch.put("in.inp", text));
  CHECK(mesh.order == 2);
  CHECK(mesh.connectivity == Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  CHECK(mesh.lines == Ints{1, 4, 4, 2, 7, 10, 10, 8});
  CHECK(pinned_nodes(mesh) == Ints{3, 9, 10});  // two have no y to change
  mesh.points[0] = -1.2345678901234567e-5;
  write(mesh, scratch / "out.inp");
  CHECK(contents(scratch / "out.inp") == replaced(text, "1,,", "1,-1.2345678901235e-05,"));
}
