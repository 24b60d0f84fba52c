// Meshes on the globe and with a bed, and what tests measure of them without the library's help.
#pragma once

#include <map>
#include <utility>

#include "tests/support/kinds.hpp"

namespace planish::test {

inline constexpr double earth_radius = 6371008.8;

/// The longitudes and latitudes of points in space, with longitudes in the turn that starts at `west`.
Mesh in_degrees(Mesh mesh, double west);
/// The reverse, on a sphere of radius 1.
Mesh in_space(Mesh degrees);
/// A planar mesh of unit cells, laid on the globe round a place, with cells of so many degrees.
Mesh laid_on_globe(Mesh flat, XY place, double size, double west);

/// Adds the field "depth".
void add_bed(Mesh& mesh, const std::function<double(XY)>& depth);
/// The greatest change of the first field of a planar mesh, as a piecewise-linear surface, at an input node.
double greatest_drift(const Mesh& before, const Mesh& after);

/// Between the circumcentres of two cells, against their edge.
struct Link {
  double cosine, across;  ///< |cos|, and the distance in lengths of the edge
};
/// For each inner edge of a planar mesh.
std::map<std::pair<int, int>, Link> links_of(const Mesh& mesh);

/// Seeded. The first aims at orthogonality, and the second is in degrees; either may limit its bed's change.
Case random_orthogonal(unsigned seed);
Case random_on_globe(unsigned seed);

}  // namespace planish::test
