// Every rank builds the same whole mesh, and cuts its own piece out. One process's result is then at hand on each.
#pragma once

#include "apps/benchmark/pieces.hpp"
#include "planish/mpi.hpp"
#include "tests/support/meshes.hpp"

namespace planish::test {

using benchmark::bisect;
using benchmark::cut_out;
using benchmark::MeshPiece;

int rank();
int ranks();
inline bool is_last() { return rank() == ranks() - 1; }

/// This rank's share of a bisection.
MeshPiece piece_of(const Mesh& whole, bool ghosts = false);
mpi::Piece ids_of(const MeshPiece& piece);
/// On the back end under test.
Report run(MeshPiece& piece, Options options = {});

/// Checks that the piece has the bits of the whole.
void check_same(const MeshPiece& piece, const Mesh& whole);
void check_same(const Quality& spread, const Quality& alone);
void check_same(const Report& spread, const Report& alone);
/// Smooths both, and checks all of that. Returns the report.
Report check_as_one_process(Mesh whole, const std::vector<int>& owners, Options options, bool ghosts = false);

/// The error of a call that must fail. Checks that all ranks have the same, and that the piece is untouched.
std::string spread_refusal(MeshPiece piece, const Options& options = {});
bool same_on_all_ranks(const std::string& text);

/// From now on, this rank's allocation after so many fails; -1 for none. Returns how many it has made since the last
/// call.
long fail_allocation_after(long count);

}  // namespace planish::test
