// What the moves need to know of a curved input surface.
//
// Where it is nearly flat, no cell need be measured against it. If its slope is under s all round a triangle whose
// nodes lie on it, the two are within s times the triangle's width over the root of three.
#pragma once

#include "smoothing/resample.hpp"
#include "smoothing/surface/gap.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// The surface within some rings of a node.
struct alignas(16) Surroundings {
  /// The widest cells of a noisy mesh reach across four or five rings of its thinnest.
  static constexpr int rings = 6;
  /// The tangent of a small angle over its chord, at most.
  static constexpr double slope_per_tilt = 1.01;

  float x, y, z;  ///< the node's unit normal
  float tilt;     ///< the farthest that the normal of a triangle there is from it, at most
  float width;    ///< the mean thickness of the node's own cells
  float reach;    ///< about how far the rings go beyond those cells, where that is least
  float size;     ///< the least of SurfaceData::sizes

  [[nodiscard]] PLANISH_INLINE Vector3 normal() const { return {x, y, z}; }

  [[nodiscard]] PLANISH_INLINE double safe_width(double allowed) const {
    const double slope = slope_per_tilt * tilt;
    return slope <= Flatness::greatest_slope ? lesser<double>(reach, root3 * allowed * size / slope) : 0.0;
  }
};

PLANISH_INLINE Surroundings own_cells(const InputView& input, Index node, float size) {
  const Positions positions = input.positions();
  Vector3 sum{0, 0, 0};
  double widths = 0;
  input.fans.for_each_corner(node, [&](Index corner) {
    const Wedge wedge = input.cells.wedge(corner);
    const Vector3 a = positions.way(node, wedge.next), b = positions.way(node, wedge.previous);
    const double longest2 = greater(dot(a, a), dot(b, b));
    sum = sum + cross(a, b);
    if (longest2 > 0) widths += root(dot(cross(a, b), cross(a, b)) / longest2);
  });
  const Vector3 normal = unit(sum);
  double tilt2 = 0;
  input.fans.for_each_corner(node, [&](Index corner) {
    const Index cell = input.cells.cell_of(corner);
    for (int k = 2; k < input.cells.size(cell); ++k) {
      const Vector3 own = unit(input.cells.fan_normal(cell, k, positions));
      const Vector3 apart = normal - (input.cells.is_reversed(cell) ? -1.0 : 1.0) * own;
      tilt2 = greater(tilt2, dot(apart, apart));
    }
  });
  const auto narrow = [](double x) { return static_cast<float>(x); };
  return {narrow(normal.x),
          narrow(normal.y),
          narrow(normal.z),
          narrow(root(tilt2)),
          narrow(widths / greater(input.fans.valence(node), 1)),
          0,
          size};
}

PLANISH_INLINE Surroundings one_ring_more(const Fans& fans, const Surroundings* known, Index node) {
  Surroundings found = known[node];
  found.reach += found.width;
  fans.for_each_neighbour(node, [&](Index other) {
    const Surroundings theirs = known[other];
    found.tilt = greater(found.tilt, static_cast<float>(theirs.tilt + length(theirs.normal() - found.normal())));
    found.reach = lesser(found.reach, theirs.reach + theirs.width);
    found.size = lesser(found.size, theirs.size);
  });
  return found;
}

template <class Exec>
Buffer<Exec, Flatness> find_flatness(Exec& exec, const InputView& input, Index nodes, const SurfaceData& surface) {
  auto known = exec.template allocate<Surroundings>(nodes);
  auto spare = exec.template allocate<Surroundings>(nodes);
  auto result = exec.template zeros<Flatness>(nodes);
  Flatness* flatness = result.data();
  Surroundings* first = known.data();
  exec.for_each("own cells", nodes,
                [=] PLANISH_HD(Index node) { first[node] = own_cells(input, node, surface.sizes[node]); });
  for (int ring = 0; ring < Surroundings::rings; ++ring, std::swap(known, spare)) {
    const Surroundings* from = known.data();
    Surroundings* to = spare.data();
    exec.for_each("surroundings", nodes, [=] PLANISH_HD(Index node) {
      const Surroundings found = to[node] = one_ring_more(input.fans, from, node);
      const auto width = static_cast<float>(found.safe_width(surface.allowed));
      flatness[node] = {found.x, found.y, found.z, greater(flatness[node].safe_width, width)};
    });
  }
  return result;
}

/// Cells that are a gap inside the two flanks of a ridge miss its crest by more. This is the share that the gap is of
/// that, for the sharpest edge at a node that is no feature.
PLANISH_INLINE double crest_share(const InputView& input, const Facing* facings, Index node) {
  constexpr double least_share = 0.05;  // at a fold, or where a one-sided surface changes its winding
  double cosine = 1;
  input.fans.for_each_corner(node, [&](Index corner) {
    const Index twin = input.twins[input.cells.side_from(corner)];
    if (twin != none)
      cosine = lesser(cosine, dot(facings[input.cells.cell_of(corner)].up(), facings[input.cells.cell_of(twin)].up()));
  });
  return root(greater((1 + cosine) / 2, least_share * least_share));
}

template <class Exec>
Buffer<Exec, float> local_sizes(Exec& exec, const Topology<Exec>& topology, const InputView& input,
                                const Facing* facings) {
  const Positions positions = input.positions();
  const NodeEdges edges{topology.cells(), topology.fans(), topology.roles.data()};
  auto sizes = exec.template allocate<float>(topology.node_count);
  float* size = sizes.data();
  exec.for_each("local sizes", sizes.size(),
                [=] PLANISH_HD(Index node) { size[node] = static_cast<float>(edges.mean_length(node, positions)); });
  const double lengths = ordered_sum(exec, "edge lengths", topology.node_count, [=] PLANISH_HD(Index node) {
    return static_cast<double>(size[node]) * edges.fans.valence(node);
  });
  const double sides = ordered_sum(exec, "sides", topology.node_count, [=] PLANISH_HD(Index node) {
    return static_cast<double>(edges.fans.valence(node));
  });
  const auto mean = static_cast<float>(lengths / sides);
  exec.for_each("cap sizes", sizes.size(), [=] PLANISH_HD(Index node) {
    size[node] = static_cast<float>(crest_share(input, facings, node) * lesser(size[node], mean));
  });
  return sizes;
}

/// For a working mesh that is still the input.
template <class Exec>
void prepare_surface(Workspace<Exec>& workspace) {
  Exec& exec = workspace.exec;
  const Topology<Exec>& topology = workspace.input.topology();
  const InputView input = workspace.input.view();
  start_locating(exec, workspace.input, workspace.mesh);
  Facing* facings = (workspace.mesh.facings = exec.template allocate<Facing>(input.cells.count)).data();
  exec.for_each("facings", input.cells.count, [=] PLANISH_HD(Index cell) {
    const Vector3 up = input.spherical ? input.cells.outward(cell, input.positions())
                                       : unit(input.cells.normal(cell, input.positions()));
    facings[cell] = {static_cast<float>(up.x), static_cast<float>(up.y), static_cast<float>(up.z), 0};
  });
  SurfaceData& surface = workspace.surface;
  surface.allowed = input.spherical ? 1 : measured_deviation_share * workspace.options.max_deviation;
  surface.sizes = workspace.arena.keep(local_sizes(exec, topology, input, facings));
  surface.flatness = workspace.arena.keep(find_flatness(exec, input, topology.node_count, surface));
  surface.has_slack = workspace.arena.keep(exec.template zeros<std::uint8_t>(topology.node_count));
}

/// The greatest gap of the cells that have changed, in sizes.
template <class Exec>
double measure_deviation(Workspace<Exec>& workspace) {
  const WorkingView mesh = workspace.mesh.view();
  const InputView input = workspace.input.view();
  const SurfaceData surface = workspace.surface;
  return greatest_magnitude(workspace.exec, "deviation", mesh.cells.count, [=] PLANISH_HD(Index cell) {
    return has_changed(mesh, input, cell) ? gap_of_cell(input, surface, triangle_near(mesh, cell), mesh.cells,
                                                        mesh.positions(), cell, Cliffs::skipped)
                                                .greatest
                                          : 0.0;
  });
}

}  // namespace planish::detail
