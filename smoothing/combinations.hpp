// Refuses, by name, the combinations of options and meshes that are not built.
#pragma once

#include "planish/smooth.hpp"

namespace planish::detail {

/// What the mesh's own arrays and flags make of Options::target.
Target aimed_target(const MeshView& mesh, const Options& options);

/// Those that the arguments alone show.
void check_combination(const MeshView& mesh, const Options& options);

// Those that show once the mesh has been read.
void check_polygon_combination(const MeshView& mesh, const Options& options);
void check_tilted_combination(const MeshView& mesh);
void check_surface_combination(const MeshView& mesh);

}  // namespace planish::detail
