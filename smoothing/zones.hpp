// Zones of nodes that grow from where the evidence is sure, through where it is only likely.
#pragma once

#include "smoothing/fan_walk.hpp"
#include "smoothing/working_mesh.hpp"

namespace planish::detail {

/// A byte a node. Between these two marks, it counts the rings from a seed.
namespace zone {
inline constexpr std::uint8_t outside = 0;
inline constexpr std::uint8_t seed = 1;
inline constexpr std::uint8_t likely = 255;

PLANISH_INLINE std::uint8_t mark(bool is_seed, bool is_likely) { return is_seed ? seed : is_likely ? likely : outside; }
PLANISH_INLINE bool has(std::uint8_t mark) { return mark != outside && mark != likely; }
}  // namespace zone

struct AlongAnyEdge {
  PLANISH_INLINE bool operator()(Index /*node*/, Index /*other*/) const { return true; }
};

/// A node joins from a neighbour if joins(node, neighbour). A pass reads only the ring that the last one wrote, so the
/// order of the nodes does not matter.
template <class Exec, class Joins = AlongAnyEdge>
void grow_zone(Exec& exec, const WorkingMesh<Exec>& working, std::uint8_t* marks, int rings, Joins joins = {}) {
  const WorkingView mesh = working.view();
  const Topology<Exec>& topology = *working.topology;
  topology.halo.share(exec, marks);
  const auto listed = exec.filter("likely nodes", topology.node_count,
                                  [=] PLANISH_HD(Index node) { return marks[node] == zone::likely ? node : none; });
  const Index* likely = listed.data();
  for (int last = zone::seed; last < zone::seed + rings; ++last) {
    exec.for_each("grow zone", listed.size(), [=] PLANISH_HD(Index i) {
      const Index node = likely[i];
      if (marks[node] != zone::likely) return;
      for_each_cell_at(mesh, node, [&](const Corner& corner) {
        if (atomic_load(marks + corner.next) == last && joins(node, corner.next)) atomic_store(marks + node, last + 1);
      });
    });
    topology.halo.share(exec, marks);
  }
}

}  // namespace planish::detail
