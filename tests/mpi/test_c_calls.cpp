#include <doctest/doctest.h>

#include "planish/planish_mpi.h"
#include "tests/mpi/support.hpp"

namespace planish::test {

TEST_CASE("C, counting from 1") {
  Mesh whole = make_grid({.columns = 12, .rows = 10});
  MeshPiece part = piece_of(whole);
  std::vector<std::int32_t> cells = part.mesh.connectivity;
  std::vector<std::int64_t> node_ids = part.node_ids, cell_ids = part.cell_ids;
  [](auto&... lists) { (std::ranges::for_each(lists, [](auto& value) { ++value; }), ...); }(cells, node_ids, cell_ids);
  planish_mesh mesh;
  planish_piece piece;
  planish_report report;
  planish_mesh_init(&mesh, sizeof mesh);
  planish_piece_init(&piece, sizeof piece);
  planish_report_init(&report, sizeof report);
  mesh.points = part.mesh.points.data();
  mesh.node_count = std::ssize(node_ids);
  mesh.connectivity = cells.data();
  mesh.cell_count = std::ssize(cell_ids);
  mesh.dimension = 3;
  mesh.index_base = 1;
  piece.node_ids = node_ids.data();
  piece.cell_ids = cell_ids.data();

  SUBCASE("gives the bits of one process") {
    const Report alone = smooth(whole.view());
    planish_statistics before;
    CHECK(planish_mpi_quality(MPI_COMM_WORLD, &mesh, &piece, nullptr, &before) == PLANISH_OK);
    CHECK(before.min_cell == alone.before.min_cell + 1);
    CHECK(planish_mpi_smooth(MPI_COMM_WORLD, &mesh, &piece, nullptr, &report) == PLANISH_OK);
    CHECK(report.after.mean == alone.after.mean);
    check_same(part, whole);
  }
  SUBCASE("fails on all ranks for a wrong argument of one") {
    CHECK(planish_mpi_smooth(MPI_COMM_WORLD, &mesh, is_last() ? nullptr : &piece, nullptr, &report) ==
          PLANISH_ERROR_ARGUMENT);
    CHECK(mentions(planish_message(), "piece is null"));
    planish_mpi_smoother* smoother = nullptr;
    CHECK(planish_mpi_smoother_create(MPI_COMM_WORLD, &mesh, &piece, nullptr, &smoother) == PLANISH_OK);
    if (is_last()) report.struct_size = 1;
    CHECK(planish_mpi_smoother_smooth(smoother, &report) == PLANISH_ERROR_ARGUMENT);
    check_same(part, whole);
    CHECK(planish_mpi_smoother_smooth(smoother, nullptr) == PLANISH_OK);
    planish_mpi_smoother_destroy(smoother);
    CHECK(planish_mpi_smooth(MPI_COMM_NULL, &mesh, &piece, nullptr, nullptr) == PLANISH_ERROR_ARGUMENT);
  }
}

}  // namespace planish::test
