#include "smoothing/mpi/local_arrays.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "mesh/arguments.hpp"
#include "mesh/huge_pages.hpp"

namespace planish::detail {
namespace {

/// Ranks that each compute a shared node may differ by this share of the mesh's coordinates: some thousand roundings.
constexpr double same_place = 1e-12;

std::string describe_place(const double* point, std::size_t dimension, int rank) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  for (std::size_t k = 0; k < dimension; ++k) text << (k == 0 ? "(" : ", ") << std::setprecision(14) << point[k];
  text << ") on rank " << rank;
  return text.str();
}

}  // namespace

LocalArrays::LocalArrays(const MeshView& caller, const ArrayLayout& layout, const LocalMesh& mesh)
    : caller_(caller), mesh_(mesh) {
  const std::size_t nodes = mesh.node_ids.size();
  const auto attach = [&]<class T>(NodeArray<T>& array, T* values, std::size_t width, std::size_t stride = 0) {
    array = {values, width, stride != 0 ? stride : width, large_vector<T>(nodes * width)};
    return width > 0 ? array.local.data() : nullptr;
  };
  const auto output = [&](std::vector<double>& values, const double* wanted) {
    values = large_vector<double>(wanted != nullptr ? mesh.cells.size() : 0);
    return wanted != nullptr ? values.data() : nullptr;
  };
  for (Index node = 0; node < std::ssize(mesh.marks); ++node) {
    pinned_.push_back(mesh.marks[node] & NodeMarks::pinned);
    if ((mesh.marks[node] & NodeMarks::on_line) != 0) lines_.insert(lines_.end(), 2, node);
  }
  view_ = {.points = attach(points_, caller.points, layout.dimension, caller.stride),
           .node_count = nodes,
           .dimension = layout.dimension,
           .connectivity = mesh.cells.nodes,
           .nodes_per_cell = mesh.cells.width,
           .regions = mesh.cells.regions,
           .pinned = pinned_.data(),
           .lines = lines_,
           .metric = attach(metric_, const_cast<double*>(caller.metric), layout.metric_components),
           .metric_components = layout.metric_components,
           .fields = layout.fields,
           .single_precision = layout.single_precision,
           .quality_before = output(quality_before_, caller.quality_before),
           .quality = output(quality_, caller.quality),
           .colors = attach(colors_, caller.colors, layout.colors ? 1 : 0),
           .node_ids = mesh.node_ids.data(),
           .cell_ids = mesh.cells.ids.data(),
           .target_quality_before = output(target_quality_before_, caller.target_quality_before),
           .target_quality = output(target_quality_, caller.target_quality)};
  fields_.resize(layout.fields.size());
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    view_.fields[i].values =
        attach(fields_[i], caller.node_count > 0 ? caller.fields[i].values : nullptr, layout.fields[i].components);
  }
}

/// The owners' values, in the order in which the route brings them.
template <class T>
std::vector<T> LocalArrays::shipped(const NodeArray<T>& array, const Route& route) const {
  if (array.width == 0) return {};
  std::vector<T> rows;
  for (const Index node : route.out.rows)
    std::copy_n(&array.local[node * array.width], array.width, std::back_inserter(rows));
  return ship(*mesh_.seams.peers, route, rows, array.width);
}

void LocalArrays::load(NodeArray<double>& array) const {
  const std::size_t width = array.width;
  if (width == 0) return;
  for (Index node = 0; node < mesh_.seams.own_nodes; ++node) {
    const double* row = array.caller + mesh_.caller_nodes[node] * array.stride;
    for (std::size_t k = 0; k < width; ++k) array.local[node * width + k] = row[k];
  }
  const std::vector<double> ghosts = shipped(array, mesh_.to_ghosts);
  for (std::size_t i = 0; i < mesh_.to_ghosts.in.rows.size(); ++i)
    std::copy_n(&ghosts[i * width], width, &array.local[mesh_.to_ghosts.in.rows[i] * width]);
}

void LocalArrays::load() {
  load(points_);
  load(metric_);
  for (NodeArray<double>& field : fields_) load(field);
  copies_start_ = shipped(points_, mesh_.to_copies);
  check_copies();
}

// The caller's ghosts may be out of date.
void LocalArrays::check_copies() const {
  double farthest = 0;
  for (const double coordinate : points_.local) farthest = std::max(farthest, std::abs(coordinate));
  const std::size_t width = points_.width;
  const auto close = [&](double a, double b) {
    return bits_of(a) == bits_of(b) || std::abs(a - b) <= same_place * farthest;
  };
  for (std::size_t i = 0; i < mesh_.copies.size(); ++i) {
    const Copy& copy = mesh_.copies[mesh_.to_copies.in.rows[i]];
    const double *ours = points_.caller + copy.node * points_.stride, *theirs = &copies_start_[i * width];
    if (!copy.in_own_cell || std::equal(ours, ours + width, theirs, close)) continue;
    throw MeshError(Code::ids_disagree, "the global ids disagree: node " + std::to_string(copy.id) + " is at " +
                                            describe_place(theirs, width, copy.owner.rank) + ", and at " +
                                            describe_place(ours, width, mesh_.seams.peers->rank()) +
                                            "; if it is one node, give it the same coordinates in all pieces");
  }
}

void LocalArrays::fetch_results() {
  points_.of_copies = shipped(points_, mesh_.to_copies);
  for (NodeArray<double>& field : fields_) field.of_copies = shipped(field, mesh_.to_copies);
  colors_.of_copies = shipped(colors_, mesh_.to_copies);
}

/// `takes` says whether the copy that arrives i-th takes its owner's value.
template <class T, class Takes>
void LocalArrays::store(const NodeArray<T>& array, const Takes& takes) const noexcept {
  const auto put = [&](const T* row, Index caller_node) {
    for (std::size_t k = 0; k < array.width; ++k) array.caller[caller_node * array.stride + k] = row[k];
  };
  for (Index node = 0; node < mesh_.seams.own_nodes; ++node)
    put(&array.local[node * array.width], mesh_.caller_nodes[node]);
  for (std::size_t i = 0; i < mesh_.copies.size(); ++i) {
    if (takes(i)) put(&array.of_copies[i * array.width], mesh_.copies[mesh_.to_copies.in.rows[i]].node);
  }
}

void LocalArrays::store(const std::vector<double>& values, double* to) const noexcept {
  if (to == nullptr) return;
  std::fill_n(to, cell_count(caller_), not_a_number);
  for (Index cell = 0; cell < mesh_.cells.size(); ++cell) {
    if (mesh_.cells.origins[cell] != none) to[mesh_.cells.origins[cell]] = values[cell];
  }
}

void LocalArrays::store_results(bool assessed) const noexcept {
  // A node of an own cell that has not moved keeps its bits, though its owner's may differ.
  const auto follows_owner = [&](std::size_t i) {
    const double* start = &copies_start_[i * points_.width];
    return !mesh_.copies[mesh_.to_copies.in.rows[i]].in_own_cell ||
           !std::equal(start, start + points_.width, &points_.of_copies[i * points_.width]);
  };
  store(points_, follows_owner);
  for (const NodeArray<double>& field : fields_) store(field, follows_owner);
  if (caller_.colors != nullptr) {
    std::fill_n(caller_.colors, caller_.node_count, none);
    store(colors_, [](std::size_t /*i*/) { return true; });
  }
  store(quality_before_, caller_.quality_before);
  if (assessed) store(target_quality_before_, caller_.target_quality_before);
  store_qualities(assessed);
}

void LocalArrays::store_qualities(bool assessed) const noexcept {
  store(quality_, caller_.quality);
  if (assessed) store(target_quality_, caller_.target_quality);
}

}  // namespace planish::detail
