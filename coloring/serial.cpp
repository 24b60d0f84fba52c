#include <boost/graph/graph_traits.hpp>
#include <boost/graph/sequential_vertex_coloring.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <utility>

#include "coloring/graph.hpp"

namespace planish::detail {
namespace {

/// The fans as a Boost graph, with no copy. An empty link becomes a loop, which the colouring ignores.
struct BoostGraph {
  struct Link {
    Index self = 0;
    Index operator()(Index link) const { return link >= 0 ? link : self; }
  };
  struct traversal_category : boost::adjacency_graph_tag, boost::vertex_list_graph_tag {};
  using vertex_descriptor = Index;
  using edge_descriptor = std::pair<Index, Index>;
  using directed_category = boost::undirected_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  using vertices_size_type = Index;
  using vertex_iterator = const Index*;
  using adjacency_iterator = boost::transform_iterator<Link, const Index*>;

  const ConflictGraph& conflicts;
  const Index* sequence;
  Index count;
};

Index num_vertices(const BoostGraph& graph) { return graph.count; }
auto vertices(const BoostGraph& graph) { return std::pair(graph.sequence, graph.sequence + graph.count); }

auto adjacent_vertices(Index node, const BoostGraph& graph) {
  const Fans& fans = graph.conflicts.fans;
  const BoostGraph::Link link{node};
  return std::pair(BoostGraph::adjacency_iterator(fans.link(fans.begin[node]), link),
                   BoostGraph::adjacency_iterator(fans.link(fans.begin[node + 1]), link));
}

}  // namespace

void color_in_sequence(const ConflictGraph& graph, const Index* sequence, Index count, Index* colors) {
  // Boost marks a vertex that has no colour yet with the highest colour possible. Fixed nodes keep that mark.
  for (Index node = 0; node < graph.node_count; ++node) colors[node] = count - 1;
  if (count > 0) boost::sequential_vertex_coloring(BoostGraph{graph, sequence, count}, sequence, colors);
  for (Index node = 0; node < graph.node_count; ++node) {
    if (graph.roles[node] == Role::fixed) colors[node] = none;
  }
}

}  // namespace planish::detail
