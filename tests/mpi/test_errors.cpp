// An error on one rank is the same error on all, and changes nothing. A test that fails here may hang instead.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "tests/mpi/support.hpp"

namespace planish::test {
namespace {

Mesh sample() {
  Mesh mesh = make_grid({.columns = 12, .rows = 10});
  mesh.fields = {{"copy", 3, mesh.points}};
  return mesh;
}

/// What the sample is refused with, after the last rank has spoilt its piece.
std::string refusal_after(const std::function<void(MeshPiece&, Options&)>& spoil) {
  MeshPiece piece = piece_of(sample());
  Options options;
  if (is_last()) spoil(piece, options);
  return spread_refusal(piece, options);
}

std::string from_last(const std::string& message) {
  return (ranks() > 1 ? "rank " + std::to_string(ranks() - 1) + ": " : "") + message;
}

}  // namespace

TEST_CASE("a bad cell or node is named by its global id") {
  const MeshPiece last = cut_out(sample(), bisect(sample(), ranks()), ranks() - 1);
  const std::string cell = "cell " + std::to_string(last.cell_ids[1]),
                    node = "node " + std::to_string(last.node_ids[2]);
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.mesh.connectivity[4] = 9999; }),
                 from_last(cell + " has a node index out of range")));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.mesh.connectivity[4] = p.mesh.connectivity[3]; }),
                 from_last(cell + " lists one node twice")));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.mesh.points[6] = NAN; }), node));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.mesh.lines = {0, -1}; }), "line 0"));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.node_ids = std::vector<std::int64_t>(); }),
                 "no global node ids"));
  CHECK(mentions(spread_refusal({}), "no rank has"));
}

TEST_CASE("ids that disagree") {
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.node_ids[0] = p.node_ids[1]; }), "ids_disagree"));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.cell_ids[0] = p.cell_ids[5]; }), "ids_disagree"));
  if (ranks() == 1) return;
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { std::iota(p.node_ids.begin(), p.node_ids.end(), 0); }),
                 "the global ids disagree: node"));

  MeshPiece unmarked = piece_of(sample(), true);
  std::ranges::fill(unmarked.ghost_cells, 0);
  CHECK(mentions(spread_refusal(unmarked), "as a ghost"));
  unmarked.cell_ids.clear();
  CHECK(mentions(spread_refusal(unmarked), "as a ghost"));
}

TEST_CASE("pieces whose ids never meet are smoothed apart, with a warning") {
  MeshPiece piece = piece_of(sample());
  for (std::int64_t& id : piece.node_ids) id += 1000 * rank();
  CHECK(warns_of(run(piece), Code::unmerged_points) == (ranks() > 1));
}

TEST_CASE("a ghost that no rank owns is a hole, with a warning") {
  MeshPiece piece = piece_of(sample());
  if (is_last()) piece.ghost_cells[3] = 1;
  CHECK(warns_of(run(piece), Code::ghosts_unowned));
}

TEST_CASE("a fault in a node is told by its owner, not by a rank that has it as a ghost") {
  const Mesh whole = sample();
  MeshPiece piece = piece_of(whole);
  std::vector<int> others = bisect(whole, ranks());
  std::ranges::transform(others, others.begin(), [](int owner) { return owner == ranks() - 1 ? 1 : 0; });
  const std::vector<std::int64_t> shared = cut_out(whole, others, 0).node_ids;
  for (std::size_t node = 0; node < piece.node_ids.size(); ++node) {
    if (!std::ranges::binary_search(shared, piece.node_ids[node])) piece.mesh.points[3 * node] = NAN;
  }
  CHECK(mentions(spread_refusal(piece), from_last("node ")));
}

TEST_CASE("ranks may differ by rounding at a seam, and a node that stays keeps its own bits") {
  MeshPiece piece = piece_of(sample());
  for (double& x : piece.mesh.points) x = rank() % 2 == 1 && x != 0 ? std::nextafter(x, 100) : x;
  const std::vector<double> before = piece.mesh.points;
  run(piece);
  for (std::size_t i = 0; i < before.size(); ++i)
    CHECK((piece.mesh.colors[i / 3] >= 0 || piece.mesh.points[i] == before[i]));
}

TEST_CASE("ranks that differ in their options or arrays") {
  if (ranks() == 1) return;
  CHECK(mentions(refusal_after([](MeshPiece&, Options& o) { o.sweeps = 3; }), "differ in the option sweeps"));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.mesh.fields.clear(); }), "number of fields"));
  CHECK(mentions(refusal_after([](MeshPiece& p, Options&) { p.mesh.regions.resize(p.cell_ids.size()); }), "regions"));
  CHECK(refusal_after([](MeshPiece&, Options& o) { o.threads = 2; }) == "accepted");
}

TEST_CASE("what is not built is refused by name") {
  const auto refuses = [](const char* what, const std::function<void(MeshPiece&, Options&)>& ask) {
    CHECK(mentions(refusal_after(ask), std::string(what) + " cannot be combined with MPI"));
  };
  refuses("flip", [](MeshPiece&, Options& o) { o.flip = true; });
  refuses("sliding boundaries", [](MeshPiece&, Options& o) { o.boundary = Boundary::slide; });
  refuses("optimize", [](MeshPiece&, Options& o) { o.method = Method::laplacian; });
  refuses("orthogonal", [](MeshPiece&, Options& o) { o.target = Target::orthogonal; });
  refuses("max_move", [](MeshPiece&, Options& o) { o.max_move = 1; });
  refuses("only_below", [](MeshPiece&, Options& o) { o.only_below = 0.5; });
  refuses("lonlat", [](MeshPiece&, Options& o) { o.lonlat = true; });
  refuses("z_as_field", [](MeshPiece&, Options& o) { o.z_as_field = true; });
  refuses("reference", [](MeshPiece& p, Options&) { p.mesh.reference = p.mesh.points; });
  refuses("field", [](MeshPiece& p, Options&) { p.mesh.adapt = "copy"; });
  refuses("max_change", [](MeshPiece& p, Options&) { p.mesh.fields[0].max_change = 1; });
  refuses("polygons", [](MeshPiece& p, Options&) {
    std::vector<Cell> cells = cells_of(p.mesh);
    cells[0] = {0, 1, 2, 3, 4};
    set_cells(p.mesh, cells);
  });
  Mesh hills = make_grid({.layout = Layout::wavy});
  CHECK(mentions(spread_refusal(piece_of(hills)), "a curved surface or a tilted plane cannot be combined with MPI"));
}

TEST_CASE("a mesh in degrees that crosses the date line is refused, as in one process") {
  Mesh mesh = square(12, 0, 0.1);
  move_points(mesh, [](XY p) { return XY{p[0] < 5.5 ? p[0] + 174.5 : p[0] - 185.5, p[1]}; });
  CHECK(mentions(spread_refusal(piece_of(mesh)), "date_line"));
}

TEST_CASE("a callback on one rank can cancel, or throw") {
  const auto with = [](const std::function<bool(const Progress&)>& callback) {
    return refusal_after([&](MeshPiece&, Options& o) { o.on_progress = callback; });
  };
  CHECK(with([](const Progress&) { return true; }) == "accepted");
  CHECK(with([](const Progress&) { return false; }) == "cancelled: " + from_last("cancelled by the progress callback"));
  CHECK(with([](const Progress&) -> bool { throw std::logic_error("mine"); }) == "other: " + from_last("mine"));
  CHECK(mentions(with([](const Progress& progress) { return progress.snapshot(nullptr, nullptr), true; }), "snapshot"));
}

TEST_CASE("any allocation may fail") {
  Mesh whole = make_grid({.columns = 8, .rows = 6, .thrown = 0.1, .metric = true});
  whole.fields = {{"copy", 3, whole.points}};
  const MeshPiece fresh = piece_of(whole);
  const Options options{.backend = Backend::cpu, .threads = 1, .sweeps = 6, .assess = true};
  const auto attempt = [&](long failing) {
    MeshPiece piece = fresh;
    const MeshView view = piece.mesh.view();
    std::string message;
    fail_allocation_after(is_last() ? failing : -1);
    try {
      mpi::smooth(MPI_COMM_WORLD, view, ids_of(piece), options);
    } catch (const std::bad_alloc& error) {
      message = error.what();
      CHECK(message == from_last("out of memory"));
      CHECK(piece.mesh.points == fresh.mesh.points);
      CHECK(piece.mesh.fields[0].values == fresh.mesh.fields[0].values);
    }
    long made = fail_allocation_after(-1);
    CHECK(same_on_all_ranks(message));
    MPI_Bcast(&made, 1, MPI_LONG, ranks() - 1, MPI_COMM_WORLD);
    return std::pair(made, !message.empty());
  };
  const long all = attempt(-1).first;
  const long step = std::getenv("PLANISH_SEEDS") != nullptr || ranks() == 1 ? 1 : all / 24;
  long failures = 0;
  for (long failing = 0; failing < all; failing += step) failures += attempt(failing).second ? 1 : 0;
  CHECK(10 * failures > 9 * (all / step));  // a sort can do without its buffer
}

TEST_CASE("a Smoother goes on after a call that failed") {
  Mesh whole = sample();
  MeshPiece piece = piece_of(whole);
  mpi::Smoother smoother(MPI_COMM_WORLD, piece.mesh.view(), ids_of(piece), {.backend = backend()});
  const double x = std::exchange(piece.mesh.points[0], is_last() ? NAN : piece.mesh.points[0]);
  CHECK_THROWS_AS(smoother.smooth(), MeshError);
  piece.mesh.points[0] = x;
  check_same(smoother.smooth(), smooth(whole.view(), {.backend = backend()}));
  check_same(piece, whole);
}

}  // namespace planish::test
