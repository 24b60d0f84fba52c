#include "io/elements.hpp"

#include <numeric>

#include "io/memory.hpp"

namespace planish::io {

void Elements::hide(Mesh& mesh, const std::function<Hiding(std::size_t, NodeSpan)>& chosen) {
  std::vector<bool> flags(sizes.size());
  std::vector<std::int32_t> kept;
  std::vector<std::int32_t> taken;
  make_room(kept, mesh.connectivity.size());
  for_each(mesh, [&](std::size_t i, NodeSpan nodes) {
    const Hiding hiding = chosen(i, nodes);
    const bool hides = hiding != Hiding::none;
    flags[i] = hides && is_face(i);
    for (const std::int32_t node : nodes) {
      if (hiding == Hiding::with_pins) pin(mesh, node);
      if (is_face(i)) (hides ? taken : kept).push_back(node);
    }
  });
  if (taken.empty()) return;
  hidden = std::move(flags);
  hidden_nodes = std::move(taken);
  mesh.connectivity = std::move(kept);
}

std::vector<std::int64_t> Elements::faces() const {
  std::vector<std::int64_t> all(sizes.size());
  std::iota(all.begin(), all.end(), 0);
  return of_faces(std::move(all));
}

std::vector<std::int32_t> Elements::face_offsets() const {
  if (std::ranges::all_of(sizes, [](int size) { return size <= 3; })) return {};
  std::vector<std::int32_t> offsets{0};
  make_room(offsets, sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!is_face(i)) continue;
    if (offsets.back() > INT32_MAX - sizes[i]) throw MeshError("the cells list more than 2^31 nodes in all");
    offsets.push_back(offsets.back() + sizes[i]);
  }
  if (offsets.back() == 3 * (std::ssize(offsets) - 1)) offsets.clear();  // the larger cells are all hidden
  return offsets;
}

std::vector<std::int64_t> Elements::of_faces(std::vector<std::int64_t> values) const {
  std::size_t faces = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (is_face(i)) values[faces++] = values[i];
  }
  values.resize(faces);
  return values;
}

std::vector<std::int64_t> Elements::of_lines(std::span<const std::int64_t> values) const {
  std::vector<std::int64_t> found;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 2) found.insert(found.end(), is_curved_line(i) ? 2 : 1, values[i]);
  }
  return found;
}

void pin(Mesh& mesh, std::size_t node) {
  mesh.pinned.resize(mesh.node_count());
  mesh.pinned[node] = 1;
}

}  // namespace planish::io
