// A spread mesh ends with the bits of one process, however it is cut.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "mesh/portable.hpp"
#include "tests/mpi/support.hpp"
#include "tests/support/random_case.hpp"

namespace planish::test {
namespace {

Report check_bisected(const Mesh& mesh, const Options& options = {}, bool ghosts = false) {
  return check_as_one_process(mesh, bisect(mesh, ranks()), options, ghosts);
}

void add_waves(Mesh& mesh) {
  Field& waves = mesh.fields.emplace_back(Field{"waves", 2, {}});
  for (std::size_t node = 0; node < mesh.node_count(); ++node) {
    const auto [x, y] = point(mesh, node);
    waves.values.insert(waves.values.end(), {std::sin(x) * std::cos(y), node % 17 == 0 ? NAN : x * y});
  }
}

}  // namespace

TEST_CASE("random meshes, options and cuts") {
  const char* more = std::getenv("PLANISH_SEEDS");
  for (unsigned seed = 0; seed < (more != nullptr ? std::stoul(more) : 16); ++seed) {
    CAPTURE(seed);
    auto [mesh, options] = random_case(seed);
    mesh.adapt.clear();
    std::mt19937 dice(seed);
    std::vector<int> owners = bisect(mesh, seed % 4 == 0 ? 1 + ranks() / 2 : ranks());
    std::vector<Cell> cells = cells_of(mesh);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (seed % 3 == 0) owners[cell] = static_cast<int>(dice() % ranks());
      if (seed % 5 == 0) mesh.regions.push_back(cell < cells.size() / 3 ? 7 : -1);
      if (dice() % 2 == 0 && seed % 7 < 3) std::ranges::reverse(cells[cell]);
    }
    set_cells(mesh, cells);
    check_as_one_process(mesh, owners, {.target = options.target, .sweeps = std::min(options.sweeps, 60)},
                         seed % 2 == 0);
  }
}

TEST_CASE("triangles, quads and both, to the end") {
  for (const double quads : {0.0, 0.5, 1.0}) {
    Mesh mesh = make_grid({.columns = 48, .rows = 40, .quads = quads, .layout = Layout::graded});
    mesh.single_precision = quads == 1;
    for (double& x : mesh.points) x = static_cast<float>(x);
    add_waves(mesh);
    const Report report = check_bisected(mesh);
    CHECK(report.after.worst > report.before.worst);
  }
}

TEST_CASE("a noisy wall layer is judged and denoised across seams") {
  Mesh mesh = make_grid({.columns = 40, .rows = 40, .layout = Layout::layered});
  std::mt19937 dice(3);
  move_points(mesh, [&](XY p) { return XY{p[0] + 0.2 * std::uniform_real_distribution(-1.0, 1.0)(dice), p[1]}; });
  CHECK(check_bisected(mesh).target == Target::input);
}

TEST_CASE("a tangle is undone, even where a rank has nothing but folded cells") {
  Mesh mesh = square(12, 0, 0.1);
  const std::vector<Cell> cells = cells_of(mesh);
  const auto is_inner = [](XY p) { return std::abs(p[0] - 6) < 2.5 && std::abs(p[1] - 6) < 4.5; };
  std::vector<int> owners;
  for (const Cell& cell : cells) {
    const auto near_middle = [&](std::int32_t node) { return distance(point(mesh, node), {6, 6}) < 1.3; };
    owners.push_back(std::ranges::all_of(cell, near_middle) ? ranks() - 1 : 0);
  }
  move_points(mesh, [&](XY p) { return is_inner(p) ? XY{12 - p[0], p[1]} : p; });
  const Report report = check_as_one_process(mesh, owners, {});
  CHECK(report.before.inverted > 20);
  CHECK(report.after.inverted == 0);
}

TEST_CASE("nodes that travel far take strides, and the halo of the metric grows with their way") {
  Mesh mesh = make_grid({.columns = 146, .rows = 146, .layout = Layout::far});
  add_waves(mesh);
  CHECK(check_bisected(mesh, {.sweeps = 24}).change.move > 4);  // the first halo has room for that
}

TEST_CASE("fields are resampled far from where a node began") {
  Mesh mesh = make_grid({.columns = 50, .rows = 6, .quads = 1});
  move_points(mesh, [](XY p) { return XY{p[1] < 0.5 || p[1] > 4.5 ? p[0] : p[0] * p[0] / 49, p[1]}; });
  add_waves(mesh);
  CHECK(check_bisected(mesh, {.target = Target::shape, .sweeps = 80}).change.move > 1);
}

TEST_CASE("pieces that touch at one node, and ranks with nothing") {
  const Mesh bow_tie =
      mesh_of({{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.8, 0.3}, {2, 1}, {2, 2}, {1, 2}, {1.2, 1.7}},
              {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {2, 5, 8}, {5, 6, 8}, {6, 7, 8}, {7, 2, 8}});
  const int last = ranks() - 1;
  CHECK(check_as_one_process(bow_tie, {0, 0, 0, 0, last, last, last, last}, {}).free_nodes == 2);
  CHECK(check_as_one_process(bow_tie, std::vector(8, last), {}).free_nodes == 2);
  CHECK(check_as_one_process(bow_tie, {0, last / 2, last, last / 4, 0, 0, 0, 0}, {}).free_nodes == 2);
}

TEST_CASE("a tangled mesh that is stored clockwise keeps its winding on ranks that share no edge") {
  Mesh mesh = make_grid({.columns = 6, .rows = 6, .thrown = 0.2, .shuffled = false});
  const std::size_t first_cells = mesh.cell_count();
  append(mesh, square(3, 0, 0.1), 10);
  std::vector<Cell> cells = cells_of(mesh);
  for (Cell& cell : cells) {
    std::ranges::reverse(cell);
    std::ranges::replace(cell, 36, 5);  // the second's first corner becomes one of the first's
  }
  set_cells(mesh, cells);
  mesh.points.erase(mesh.points.begin() + 3 * 36, mesh.points.begin() + 3 * 37);
  for (std::int32_t& node : mesh.connectivity) node -= node > 36 ? 1 : 0;
  std::vector<int> owners(cells.size(), ranks() - 1);
  CHECK(check_as_one_process(mesh, owners, {}).before.inverted > 0);
  std::fill_n(owners.begin(), first_cells, 0);
  CHECK(check_as_one_process(mesh, owners, {}).before.inverted < first_cells / 2);
}

TEST_CASE("without cell ids, cells are counted rank by rank") {
  Mesh whole = make_grid({.columns = 14, .rows = 12, .quads = 0.3});
  std::vector<int> owners;
  for (std::size_t cell = 0; cell < whole.cell_count(); ++cell)
    owners.push_back(static_cast<int>(cell * ranks() / whole.cell_count()));
  MeshPiece piece = cut_out(whole, owners, rank(), true);
  const std::vector<std::int64_t> cell_ids = std::exchange(piece.cell_ids, {});
  check_same(run(piece), run(whole));
  piece.cell_ids = cell_ids;
  check_same(piece, whole);
}

TEST_CASE("a rank may list its cells in any order") {
  Mesh whole = make_grid({.columns = 14, .rows = 12, .quads = 0.3});
  MeshPiece piece = piece_of(whole);
  std::vector<Cell> cells = cells_of(piece.mesh);
  std::ranges::shuffle(cells, std::mt19937(1));
  std::ranges::shuffle(piece.cell_ids, std::mt19937(1));
  set_cells(piece.mesh, cells);
  check_same(run(piece), run(whole));
  check_same(piece, whole);
}

TEST_CASE("ids may be any 64 bits, even ones that fold to the same 32") {
  const Mesh whole = make_grid({.columns = 14, .rows = 12});
  const auto smoothed = [&](MPI_Comm group, MeshPiece piece) {
    std::vector<std::int64_t> wide;
    for (const std::int64_t id : piece.node_ids)
      wide.push_back(((id - 50) << 32) + static_cast<std::uint32_t>(-detail::scramble(id - 50)));
    const Report report =
        mpi::smooth(group, piece.mesh.view(), {wide.data(), piece.cell_ids.data()}, {.backend = backend()});
    CHECK(report.after.worst > report.before.worst);
    return piece;
  };
  check_same(smoothed(MPI_COMM_WORLD, piece_of(whole)),
             smoothed(MPI_COMM_SELF, cut_out(whole, bisect(whole, 1), 0)).mesh);
}

TEST_CASE("a pin or a line that one rank knows of holds on all") {
  Mesh whole = make_grid({.columns = 14, .rows = 12});
  MeshPiece piece = piece_of(whole, true);
  const std::vector<std::int64_t> held = cut_out(whole, bisect(whole, ranks()), ranks() - 1, true).node_ids;
  whole.pinned.resize(whole.node_count());
  if (is_last()) piece.mesh.pinned.resize(held.size());
  for (std::int32_t node = 0; node + 2 < std::ssize(held); node += 7) {
    whole.pinned[held[node]] = whole.pinned[held[node + 1]] = whole.pinned[held[node + 2]] = 1;
    if (!is_last()) continue;
    piece.mesh.pinned[node] = 1;
    piece.mesh.lines.insert(piece.mesh.lines.end(), {node + 1, node + 2});
  }
  check_same(run(piece), run(whole));
  check_same(piece, whole);
}

TEST_CASE("a Smoother follows the caller's points, and brings stale ghosts up to date") {
  Mesh whole = make_grid({.columns = 16, .rows = 12, .quads = 0.2});
  add_waves(whole);
  MeshPiece piece = piece_of(whole, true);
  const std::vector<std::int64_t> own = piece_of(whole).node_ids;
  const Options options{.backend = backend(), .sweeps = 8};
  Smoother alone(whole.view(), options);
  mpi::Smoother spread(MPI_COMM_WORLD, piece.mesh.view(), ids_of(piece), options);
  for (int step = 0; step < 3; ++step) {
    const auto shear = [](double* p) { p[0] += 0.1 * std::sin(p[1]); };
    for (std::size_t node = 0; node < whole.node_count(); ++node) shear(&whole.points[3 * node]);
    for (std::size_t node = 0; node < piece.node_ids.size(); ++node) {
      if (std::ranges::binary_search(own, piece.node_ids[node])) shear(&piece.mesh.points[3 * node]);
    }
    check_same(spread.smooth(), alone.smooth());
    check_same(piece, whole);
  }
}

TEST_CASE("measuring counts each cell once") {
  Mesh whole = make_grid({.columns = 20, .rows = 15, .quads = 0.4, .thrown = 0.1, .metric = true});
  MeshPiece piece = piece_of(whole, true);
  const Options options{.backend = backend(), .assess = true};
  const Quality spread = mpi::quality(MPI_COMM_WORLD, piece.mesh.view(), ids_of(piece), options);
  check_same(spread, quality(whole, options));
  CHECK(spread.inverted_cells.size() == 10);
}

}  // namespace planish::test
