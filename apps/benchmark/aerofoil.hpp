// A test mesh of any size round an aerofoil, with a wall layer.
#pragma once

#include "planish/mesh.hpp"

namespace planish::benchmark {

/// An O-grid of about so many nodes. The chord runs from about 0 to 1 along x, and the far field is 20 chords away. A
/// layer of quads thins out to 1:1000 at the wall; the other cells are triangles.
struct Aerofoil {
  explicit Aerofoil(double nodes);

  /// Turns the wall, and nothing else, nose up about its quarter chord. `points` are laid out as the mesh's.
  void pitch(double degrees, double* points) const;

  Mesh mesh;
  int around;  ///< the nodes of each ring; the wall's come first
};

}  // namespace planish::benchmark
