// Finds the working mesh's nodes in the input mesh, and interpolates fields there.
#pragma once

#include <utility>

#include "smoothing/no_data.hpp"
#include "smoothing/reach.hpp"

namespace planish::detail {

/// Readies the input for walks, and gives each free node one of its own input triangles to start from.
template <class Exec>
void start_locating(Exec& exec, const InputMesh<Exec>& input_mesh, WorkingMesh<Exec>& mesh) {
  if (mesh.containing_triangles.size() > 0) return;
  const InputView input = input_mesh.locator(exec, input_mesh.points());
  mesh.containing_triangles = exec.template allocate<InputTriangle>(mesh.topology->free_nodes());
  const WorkingView view = mesh.view();
  exec.for_each("start locating", mesh.containing_triangles.size(), [=] PLANISH_HD(Index node) {
    view.containing_triangles[node] = input.whole(input.triangle_at(view.input_node(node)));
  });
}

/// Where the free nodes are in the input mesh.
struct Sampler {
  InputView input;
  const Index* input_ids;
  InputNodes input_node;
  const Point* points;
  InputTriangle* triangles;  ///< for each node, the one that holds it, or one nearby if none does
  Index free_nodes;
  const double* heights;

  [[nodiscard]] PLANISH_INLINE Positions positions() const { return {points, heights}; }

  [[nodiscard]] PLANISH_INLINE bool has_moved(Index node) const {
    return !same(positions()[node], input.positions()[input_node(node)]);
  }
  [[nodiscard]] PLANISH_INLINE Barycentric coordinates(Index node) const {
    return heights != nullptr ? input.in_triangle(triangles[node], positions()[node])
                              : input.in_triangle(triangles[node], points[node]);
  }
};

/// For nodes that a hole has cut off from their place: a node can see its neighbours, so it tries from their
/// triangles. Returns the nodes that are still lost.
template <class Exec>
Buffer<Exec, Index> locate_from_neighbours(Exec& exec, const Sampler& sampler, const WorkingMesh<Exec>& mesh,
                                           const Buffer<Exec, Index>& lost) {
  const Fans fans = mesh.topology->fans();
  const auto of_ghosts = triangles_of_ghosts(exec, mesh);
  const Index* of_ghost = of_ghosts.data();
  const Index* listed = lost.data();
  const auto retries = exec.template allocate<Index>(lost.size());
  Index* retry = retries.data();
  auto still_lost = exec.filter("locate nodes again", lost.size(), [=] PLANISH_HD(Index i) {
    Index found = none;
    fans.for_each_neighbour(listed[i], [&](Index other) {
      if (found != none) return;
      const Index start = other < sampler.free_nodes ? sampler.triangles[other].id
                          : of_ghost != nullptr && of_ghost[other] != none
                              ? of_ghost[other]
                              : sampler.input.triangle_at(sampler.input_node(other));
      const Barycentric in = sampler.input.search(start, sampler.points[listed[i]]);
      if (sampler.input.is_final(in)) found = in.triangle.id;
    });
    retry[i] = found;
    return found == none ? listed[i] : none;
  });
  exec.for_each("adopt triangles", lost.size(), [=] PLANISH_HD(Index i) {
    if (retry[i] != none) sampler.triangles[listed[i]] = sampler.input.whole(retry[i]);
  });
  return still_lost;
}

/// Locates the mesh's nodes, which are at `points`, among the input's, which are at `input_points`.
template <class Exec>
Sampler locate_nodes(Exec& exec, const InputMesh<Exec>& input, const Point* input_points, WorkingMesh<Exec>& mesh,
                     const Point* points) {
  start_locating(exec, input, mesh);
  const Sampler sampler{input.locator(exec, input_points), input.topology().ids.data(), mesh.view().input_node, points,
                        mesh.containing_triangles.data(),  mesh.topology->free_nodes(), mesh.heights.data()};
  if (input.chart().curved()) return sampler;  // every move has kept its node's triangle
  auto lost = exec.filter("locate nodes", sampler.free_nodes, [=] PLANISH_HD(Index node) {
    if (sampler.coordinates(node).within(InputView::inner_slack)) return none;
    const Barycentric in = sampler.input.search(sampler.triangles[node].id, points[node]);
    sampler.triangles[node] = in.triangle;
    return sampler.input.is_final(in) ? none : node;
  });
  const auto count_lost = [&] { return merged(exec.seams, Count{static_cast<std::int64_t>(lost.size())}).value; };
  std::int64_t left = count_lost();
  for (std::int64_t before = left + 1; left > 0 && left < before; before = std::exchange(left, count_lost()))
    lost = locate_from_neighbours(exec, sampler, mesh, lost);
  check_reach(exec, input, mesh, left > 0);
  return sampler;
}

template <class Exec>
void copy_rows(Exec& exec, Index count, Rows<const double> from, Rows<double> to, int components) {
  exec.for_each("copy rows", count, [=] PLANISH_HD(Index i) {
    for (int k = 0; k < components; ++k) to[i][k] = from[i][k];
  });
}

/// A field at the nodes' new positions. It comes and goes in the caller's order.
template <class Exec>
Buffer<Exec, double> resample(Exec& exec, const Sampler& sampler, Index nodes, Rows<const double> from, int components,
                              NoData missing, bool classes) {
  auto values = exec.template allocate<double>(static_cast<std::size_t>(nodes) * components);
  const Rows<double> to{values.data(), static_cast<std::size_t>(components)};
  copy_rows(exec, nodes, from, to, components);
  exec.for_each("resample", sampler.free_nodes, [=] PLANISH_HD(Index node) {
    if (!sampler.has_moved(node)) return;
    const Barycentric in = sampler.coordinates(node);
    const Index id = sampler.input_ids[sampler.input_node(node)];
    const double* own = from[id];
    const double* a = from[sampler.input_ids[in.triangle.node[0]]];
    const double* b = from[sampler.input_ids[in.triangle.node[1]]];
    const double* c = from[sampler.input_ids[in.triangle.node[2]]];
    for (int k = 0; k < components; ++k) {
      // Missing data stays where it was, and does not spread.
      if (missing(own[k]) || missing(a[k]) || missing(b[k]) || missing(c[k])) continue;
      const double value = classes ? in.nearest(a[k], b[k], c[k]) : in.blend(a[k], b[k], c[k]);
      if (!missing(value)) to[id][k] = value;
    }
  });
  return values;
}

}  // namespace planish::detail
