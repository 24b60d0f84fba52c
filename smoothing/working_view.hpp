// The working mesh as a loop body sees it.
#pragma once

#include "mesh/grading.hpp"
#include "mesh/locate.hpp"
#include "smoothing/move/kernels.hpp"

namespace planish::detail {

/// From the working mesh's node numbers to the input's. They are the same until an edge is flipped.
struct InputNodes {
  const Index* table = nullptr;
  PLANISH_INLINE Index operator()(Index node) const { return table != nullptr ? table[node] : node; }
};

/// Why a free node stays for now.
inline constexpr std::uint8_t held_by_target = 1;
inline constexpr std::uint8_t out_of_focus = 2;

/// A node's energy to second order, in working coordinates.
struct Spring {
  float force_x, force_y;
  float stiffness;  ///< of one edge, on average; 0 for a node that has to stay
};

/// Arrays are indexed by node, and null when they are not in use.
struct WorkingView {
  Point* points = nullptr;
  std::uint8_t* awake = nullptr;                  ///< set while a node or a neighbour of it is still moving
  std::uint8_t* moved = nullptr;                  ///< set by a sparse pass, and cleared by a survey
  NodeKind* kinds = nullptr;                      ///< of the free nodes
  const std::uint8_t* held = nullptr;             ///< free nodes that stay for now
  const Point* pulls = nullptr;                   ///< size_pull, or on a curved surface only its strength
  Spring* springs = nullptr;                      ///< for Pass::probes
  Tensor* metric = nullptr;                       ///< the input's, interpolated at `points`
  InputTriangle* containing_triangles = nullptr;  ///< an input triangle that holds the node, or is near it

  CellTable cells;
  Fans fans;
  const Role* roles = nullptr;
  const BoundaryNeighbours* boundary_neighbours = nullptr;
  InputNodes input_node{};
  const double* pressures = nullptr;  ///< against the change of size; `pulls` come from them
  double* heights = nullptr;
  Facing* facings = nullptr;  ///< of the cells of a curved surface
  Bows bows{};

  [[nodiscard]] PLANISH_INLINE Positions positions() const { return {points, heights}; }
  [[nodiscard]] PLANISH_INLINE CellQuality quality() const { return {cells, points, metric, heights, facings, bows}; }

  /// Whether all cells of a node are straight triangles and quads in a plane.
  [[nodiscard]] PLANISH_INLINE bool has_plain_cells(Index node) const {
    const CellQuality measure = quality();
    bool plain = heights == nullptr;
    if (plain && !measure.all_plain())
      fans.for_each_corner(node, [&](Index corner) { plain = plain && measure.is_plain(cells.cell_of(corner)); });
    return plain;
  }

  [[nodiscard]] PLANISH_INLINE bool slides(Index node) const {
    return boundary_neighbours != nullptr && roles[node] == Role::sliding;
  }
  /// Whether a node is not at its point among these, which are numbered as the input's.
  [[nodiscard]] PLANISH_INLINE bool has_left(Index node, const Point* origins) const {
    return !same(points[node], origins[input_node(node)]);
  }
  [[nodiscard]] PLANISH_INLINE bool has_left(Index node, const Positions& origins) const {
    return !same(positions()[node], origins[input_node(node)]);
  }

  /// The force of the pressures on a node.
  [[nodiscard]] PLANISH_INLINE Vector3 size_pull(Index node) const {
    Vector3 sum{0, 0, 0};
    double size = 0;
    NodeEdges{cells, fans, roles}.for_each(node, [&](Index other, double weight) {
      const Vector3 edge = positions().way(node, other);
      sum = sum + (weight * (pressures[node] + pressures[other]) / length(edge)) * edge;
      size += weight * length(edge);
    });
    return (1 / size) * sum;
  }

  /// Whether a node of the cell is fixed, or slides.
  [[nodiscard]] PLANISH_INLINE bool touches_boundary(Index cell) const {
    bool found = false;
    for (int k = 0; k < cells.size(cell); ++k) found = found || roles[cells[cell][k]] != Role::free;
    return found;
  }
};

}  // namespace planish::detail
