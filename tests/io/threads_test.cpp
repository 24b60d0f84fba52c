// Files that are large enough for all cores: meshes, bytes and errors are those of one thread.
#include <cmath>
#include <functional>

#include "io/records.hpp"
#include "io/text.hpp"
#include "tests/io/support.hpp"

using namespace planish;
using namespace planish::test;
using io::cat;

namespace {

constexpr int side = 150;
constexpr int nodes = side * side;
constexpr int cells = 2 * (side - 1) * (side - 1);

Mesh large_mesh() {
  Mesh mesh;
  for (int node = 0; node < nodes; ++node) {
    const auto [row, column] = std::div(node, side);
    mesh.points.insert(mesh.points.end(), {column + 0.2 * std::sin(node), row + 0.2 * std::cos(node), 0});
    if (row + 1 == side || column + 1 == side) continue;
    mesh.connectivity.insert(mesh.connectivity.end(),
                             {node, node + 1, node + side, node + 1, node + side + 1, node + side});
  }
  return mesh;
}

/// A line for each of so many records: the pattern, with `#` for its number from 1 and `@` for its values.
std::string list(int count, const std::string& pattern, const std::function<std::string(std::size_t)>& values) {
  std::string text;
  for (int i = 0; i < count; ++i) text += replaced(replaced_all(pattern, "#", cat(i + 1)), "@", values(i)) + '\n';
  return text;
}

std::vector<std::pair<std::string, std::string>> text_files(const Mesh& mesh) {
  const auto points = [&](const std::string& pattern) {
    return list(nodes, pattern, [&](std::size_t i) { return cat(mesh.points[3 * i], ' ', mesh.points[3 * i + 1]); });
  };
  const auto triangles = [&](const std::string& pattern, int first = 1) {
    return list(cells, pattern, [&](std::size_t i) {
      const std::int32_t* corner = &mesh.connectivity[3 * i];
      return cat(corner[0] + first, ' ', corner[1] + first, ' ', corner[2] + first);
    });
  };
  const std::string tags = list(nodes, "@", [](std::size_t i) { return cat(i + 1); });
  return {{"a.su2", cat("NDIME= 2\nNELEM= ", cells, '\n', triangles("5 @", 0), "NPOIN= ", nodes, '\n', points("@"),
                        "NMARK= 0\n")},
          {"a.14", cat("title\n", cells, ' ', nodes, '\n', points("# @ 10"), triangles("# 3 @"), "0\n0\n0\n0\n")},
          {"a.2dm", cat("MESH2D\n", triangles("E3T # @ 1"), points("ND # @ 0"))},
          {"a.mesh", cat("MeshVersionFormatted 2\nDimension 2\nVertices\n", nodes, '\n', points("@ 0"), "Triangles\n",
                         cells, '\n', triangles("@ 1"), "End\n")},
          {"freefem.msh", cat(nodes, ' ', cells, " 0\n", points("@ 0"), triangles("@ 1"))},
          {"2.2.msh", cat("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n", nodes, '\n', points("# @ 0"),
                          "$EndNodes\n$Elements\n", cells, '\n', triangles("# 2 2 1 1 @"), "$EndElements\n")},
          {"4.1.msh", cat("$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 ", nodes, " 1 ", nodes, "\n2 1 0 ", nodes,
                          '\n', tags, points("@ 0"), "$EndNodes\n$Elements\n1 ", cells, " 1 ", cells, "\n2 1 2 ", cells,
                          '\n', triangles("# @"), "$EndElements\n")}};
}

void check_any_threads(const Scratch& folder, const std::string& name, const Mesh& expected, Encoding encoding) {
  CAPTURE(name);
  const std::string bytes = contents(folder / name);
  const std::size_t late = bytes.size() * 3 / 5;
  const fs::path damaged = folder.put("damaged-" + name, bytes.substr(0, late) + "?!" + bytes.substr(late + 2));
  const std::string error = refusal(damaged, {.threads = 1});
  CHECK((!error.empty() || encoding == Encoding::raw));
  std::string first_output;
  for (const int threads : {1, 2, 7}) {
    CAPTURE(threads);
    Mesh mesh = read(folder / name, {.threads = threads});
    CHECK((mesh.connectivity == expected.connectivity));
    CHECK((mesh.points[3 * nodes - 2] == expected.points[3 * nodes - 2]));
    CHECK(refusal(damaged, {.threads = threads}) == error);
    for (std::size_t i = 0; i < mesh.points.size(); i += 6) mesh.points[i] += 0.01;
    const fs::path output = folder / ("out-" + name);
    write(mesh, output, {.encoding = encoding, .threads = threads});
    if (threads == 1) first_output = contents(output);
    CHECK((contents(output) == first_output));
    CHECK(same_geometry(read(output), mesh));
  }
}

}  // namespace

TEST_CASE("text formats are read and written alike by any number of threads") {
  const Scratch folder;
  const Mesh mesh = large_mesh();
  for (const auto& [name, text] : text_files(mesh)) {
    folder.put(name, text);
    check_any_threads(folder, name, mesh, Encoding::automatic);
  }
}

TEST_CASE("so are VTK's formats") {
  const Scratch folder;
  const Mesh mesh = large_mesh();
  for (const auto& [name, encoding] : {std::pair{"packed.vtu", Encoding::automatic},
                                       {"text.vtu", Encoding::ascii},
                                       {"raw.vtu", Encoding::raw},
                                       {"text.vtk", Encoding::ascii}}) {
    write(mesh, folder / name, {.encoding = encoding});
    check_any_threads(folder, name, mesh, encoding);
  }
}

TEST_CASE("most records of a long list are read ahead, whether or not each is a line") {
  constexpr int count = 200000;
  const std::string text = "title\n" + list(count, "# @", [](std::size_t) { return "0.123456789"; });
  io::Threads threads(2);
  for (const bool by_line : {false, true}) {
    CAPTURE(by_line);
    io::Scanner in(text, "list", {.by_line = by_line});
    in.seek(5);
    int in_order = 0;
    int used = 0;
    int misplaced = 0;
    const auto read_one = [&](io::Scanner& from, std::size_t) {
      if (&from == &in) ++in_order;
      if (by_line) from.next_line();
      const std::int64_t number = from.integer("a number");
      from.real("a value");
      return number;
    };
    io::read_records(in, threads, count, read_one, [&](std::int64_t number) { misplaced += number != ++used ? 1 : 0; });
    CHECK(used == count);
    CHECK(misplaced == 0);
    CHECK(in_order <= (threads.count() > 1 ? count / 10 : count));
  }
}
