#include "apps/c/convert.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <type_traits>

#include "apps/c/option_members.hpp"
#include "smoothing/option_table.hpp"

namespace planish::c {
namespace {

static_assert(PLANISH_MEMORY_DEVICE == static_cast<int>(Memory::device));
static_assert(PLANISH_FIELD_CLASSES == static_cast<int>(FieldKind::classes) &&
              PLANISH_FIELD_DEPTH == static_cast<int>(FieldKind::depth) &&
              PLANISH_FIELD_ELEVATION == static_cast<int>(FieldKind::elevation));

constexpr std::size_t max_int = std::numeric_limits<int>::max();

template <class T = std::size_t>
T within(std::int64_t value, std::size_t least, std::size_t most, const char* name) {
  if (value < static_cast<std::int64_t>(least) || value > static_cast<std::int64_t>(most)) {
    throw ArgumentError(std::string(name) + " is " + std::to_string(value) + ", not from " + std::to_string(least) +
                        " to " + std::to_string(most));
  }
  return static_cast<T>(value);
}

void require(const void* array, std::size_t size, const char* name) {
  if (array == nullptr && size != 0) throw ArgumentError(std::string(name) + " is null");
}

/// No array if `data` is null.
Integers integers(const planish_mesh& mesh, const void* data, std::size_t size) {
  if (data == nullptr) return {};
  return mesh.integer_size == 8 ? Integers(static_cast<const std::int64_t*>(data), size)
                                : Integers(static_cast<const std::int32_t*>(data), size);
}

std::vector<FieldView> fields(const planish_field* list, std::int64_t count, const std::string& name) {
  const std::size_t size = within(count, 0, max_int, (name + "_count").c_str());
  require(list, size, (name + "s").c_str());
  std::vector<FieldView> views;
  for (const planish_field& field : std::span(list, size)) {
    views.push_back({field.values, within<int>(field.components, 1, max_int, "components")});
  }
  return views;
}

}  // namespace

planish_mesh default_mesh() {
  const MeshView view;
  planish_mesh mesh{};
  mesh.dimension = view.dimension;
  mesh.integer_size = 4;
  mesh.nodes_per_cell = view.nodes_per_cell;
  mesh.metric_components = view.metric_components;
  mesh.adapt_components = view.adapt.components;
  mesh.order = view.order;
  return mesh;
}

planish_options default_options() {
  const Options defaults;
  planish_options options{};
  for_each_option(options, defaults, []<class C, class Cpp>(const char* /*name*/, C& member, const Cpp& value) {
    static_assert(std::is_floating_point_v<Cpp> ? std::is_same_v<C, double> : std::is_integral_v<C>);
    member = static_cast<C>(value);
  });
  return options;
}

Options convert(const planish_options& options) {
  Options result;
  for_each_option(options, result, [&]<class Cpp>(const char* name, auto value, Cpp& member) {
    if constexpr (std::is_same_v<Cpp, bool>) {
      member = value != 0;
    } else {
      detail::find_option(name)->assign(result, static_cast<double>(value));
    }
  });
  if (options.on_progress != nullptr) {
    result.on_progress = [call = options.on_progress, data = options.user_data](const Progress& progress) {
      return call(data, progress.sweep, progress.fraction) != 0;
    };
  }
  return result;
}

planish_statistics convert(const Quality& quality) {
  return {.min = quality.min,
          .worst = quality.worst,
          .p1 = quality.p1,
          .mean = quality.mean,
          .min_angle = quality.min_angle,
          .max_angle = quality.max_angle,
          .inverted = static_cast<std::int64_t>(quality.inverted),
          .min_cell = quality.min_cell};
}

planish_assessment assessment_of(const Quality& quality) {
  return {.min_edge = quality.min_edge,
          .max_area_ratio = quality.max_area_ratio,
          .max_non_orthogonality = quality.max_non_orthogonality,
          .target_worst = quality.target_worst,
          .target_mean = quality.target_mean,
          .target_min_cell = quality.target_min_cell,
          .max_valence = quality.max_valence};
}

planish_report convert(const Report& report) {
  return {.struct_size = sizeof(planish_report),
          .free_nodes = static_cast<std::int64_t>(report.free_nodes),
          .colors = report.colors,
          .backend = static_cast<std::int32_t>(report.backend),
          .method = static_cast<std::int32_t>(report.method),
          .target = static_cast<std::int32_t>(report.target),
          .sweeps = report.sweeps,
          .stop = static_cast<std::int32_t>(report.stop),
          .before = convert(report.before),
          .after = convert(report.after),
          .transfer_seconds = report.seconds.transfer,
          .setup_seconds = report.seconds.setup,
          .smooth_seconds = report.seconds.smooth,
          .assessed_before = assessment_of(report.before),
          .assessed_after = assessment_of(report.after),
          .move = report.change.move,
          .size_change = report.change.size,
          .layer_change = report.change.layer_height,
          .flips = static_cast<std::int64_t>(report.change.flips),
          .left_out = static_cast<std::int64_t>(report.after.left_out),
          .surface = report.after.surface ? 1 : 0,
          .deviation = report.change.deviation,
          .max_cosine_before = report.before.max_cosine,
          .max_cosine = report.after.max_cosine,
          .mean_cosine_before = report.before.mean_cosine,
          .mean_cosine = report.after.mean_cosine,
          .skewed_edges_before = static_cast<std::int64_t>(report.before.skewed_edges),
          .skewed_edges = static_cast<std::int64_t>(report.after.skewed_edges),
          .min_time_step_before = report.before.min_time_step,
          .min_time_step = report.after.min_time_step,
          .depth_change = report.change.depth,
          .volume_change = report.change.volume,
          .wet_dry = static_cast<std::int64_t>(report.change.wet_dry)};
}

BoundMesh::BoundMesh(const planish_mesh& mesh, bool flips) : field_changes_(mesh.field_changes) {
  if (mesh.integer_size != 4 && mesh.integer_size != 8) {
    throw ArgumentError("integer_size is " + std::to_string(mesh.integer_size) + ", not 4 or 8");
  }
  const std::size_t cells = within(mesh.cell_count, 0, max_cells, "cell_count");
  const std::size_t lines = within(mesh.line_count, 0, max_cells, "line_count");
  const std::size_t length = mesh.offsets != nullptr
                                 ? within(mesh.connectivity_length, 3 * cells, max_sides * cells, "connectivity_length")
                                 : cells * within(mesh.nodes_per_cell, 3, max_sides, "nodes_per_cell");
  require(mesh.connectivity, length, "connectivity");
  require(mesh.lines, lines, "lines");
  view_ = {
      .points = mesh.points,
      .node_count = within(mesh.node_count, 0, max_nodes, "node_count"),
      .dimension = mesh.dimension,
      .stride = within(mesh.stride, 0, max_int, "stride"),
      .connectivity = integers(mesh, mesh.connectivity, length),
      .nodes_per_cell = mesh.nodes_per_cell,
      .offsets = integers(mesh, mesh.offsets, cells + 1),
      .regions = integers(mesh, mesh.regions, cells),
      .pinned = mesh.pinned,
      .lines = integers(mesh, mesh.lines, 2 * lines),
      .line_tags = integers(mesh, mesh.line_tags, lines),
      .metric = mesh.metric,
      .metric_components = mesh.metric_components,
      .fields = fields(mesh.fields, mesh.field_count, "field"),
      .single_precision = mesh.single_precision != 0,
      .quality_before = mesh.quality_before,
      .quality = mesh.quality,
      .colors = mesh.colors,
      .memory = within<Memory>(mesh.memory, 0, PLANISH_MEMORY_DEVICE, "memory"),
      .stream = mesh.stream,
      .target_quality_before = mesh.target_quality_before,
      .target_quality = mesh.target_quality,
      .reference = mesh.reference,
      .adapt = {const_cast<double*>(mesh.adapt), within<int>(mesh.adapt_components, 0, max_int, "adapt_components")},
      .adapted_metric = mesh.adapted_metric,
      // A program that zeroes the struct and has never heard of `order` means the first.
      .order = mesh.order == 0 ? 1 : within<int>(mesh.order, 1, 2, "order")};
  for (std::size_t i = 0; i < view_.fields.size(); ++i) {
    FieldView& field = view_.fields[i];
    if (mesh.field_kinds != nullptr)
      field.kind = within<FieldKind>(mesh.field_kinds[i], 0, PLANISH_FIELD_ELEVATION, "a field's kind");
    if (mesh.max_changes != nullptr) field.max_change = mesh.max_changes[i];
  }
  if (within(mesh.index_base, 0, 1, "index_base") == 1) count_from_one(cells);
  if (flips) bind_flips(mesh);
}

void BoundMesh::bind_flips(const planish_mesh& mesh) {
  view_.labels = integers(mesh, mesh.labels, mesh.cell_count);
  view_.cell_fields = fields(mesh.cell_fields, mesh.cell_field_count, "cell_field");
  view_.new_connectivity = mesh.new_connectivity;
  if (mesh.index_base == 0 || mesh.new_connectivity == nullptr) return;
  view_.new_connectivity = copies_.front().data();
  if (mesh.integer_size == 8) {
    wide_cells_ = static_cast<std::int64_t*>(mesh.new_connectivity);
  } else {
    narrow_cells_ = static_cast<std::int32_t*>(mesh.new_connectivity);
  }
}

void BoundMesh::take_outputs(const Report& report) const {
  // A rank with no nodes may have listed fewer fields than the report has.
  if (field_changes_ != nullptr)
    std::copy_n(report.change.fields.begin(), std::min(report.change.fields.size(), view_.fields.size()),
                field_changes_);
  const auto raise_into = [&]<class T>(T* cells) {
    if (cells != nullptr)
      std::ranges::transform(copies_.front(), cells, [](std::int64_t node) { return static_cast<T>(node + 1); });
  };
  raise_into(narrow_cells_);
  raise_into(wide_cells_);
}

void BoundMesh::count_from_one(std::size_t cells) {
  if (view_.memory == Memory::device) throw ArgumentError("index_base must be 0 for arrays in device memory");
  view_.connectivity = lowered(view_.connectivity, view_.node_count, "connectivity");
  view_.lines = lowered(view_.lines, view_.node_count, "lines");
  view_.offsets = lowered(view_.offsets, view_.connectivity.size() + 1, "offsets");

  auto& ids = copies_.emplace_back(std::max(view_.node_count, cells));
  std::iota(ids.begin(), ids.end(), 1);
  view_.node_ids = view_.cell_ids = ids.data();
}

// The range is checked here so that the message has the caller's own number.
Integers BoundMesh::lowered(const Integers& values, std::size_t largest, const char* name) {
  auto& copy = copies_.emplace_back(values.size());
  for (std::size_t i = 0; i < copy.size(); ++i) {
    const std::int64_t value = values.wide() ? static_cast<const std::int64_t*>(values.data())[i]
                                             : static_cast<const std::int32_t*>(values.data())[i];
    if (value < 1 || value > static_cast<std::int64_t>(largest)) {
      throw MeshError("entry " + std::to_string(i + 1) + " of " + name + " is " + std::to_string(value) +
                      ", not from 1 to " + std::to_string(largest));
    }
    copy[i] = value - 1;
  }
  return copy;
}

}  // namespace planish::c
