#include "io/native/builder.hpp"

#include <cmath>
#include <utility>

#include "io/compare.hpp"
#include "io/selection.hpp"

namespace planish::io {
namespace {

template <class T>
std::vector<T> copy_of(const std::vector<T>& values) {
  std::vector<T> copy;
  copy_into(copy, values);
  return copy;
}

std::vector<Candidate> candidates(const std::vector<Tags>& tags, const std::vector<Field>& fields) {
  std::vector<Candidate> found;
  found.reserve(tags.size() + fields.size());
  for (const Tags& array : tags) {
    const auto reals = [&array] { return std::vector<double>(array.values.begin(), array.values.end()); };
    found.push_back({array.name, 1, false, reals, [&array] { return copy_of(array.values); }});
  }
  for (const Field& array : fields) {
    found.push_back({array.name,
                     array.components,
                     true,
                     [&array] { return copy_of(array.values); },
                     {},
                     {},
                     array.fill_value,
                     array.kind});
  }
  return found;
}

bool is_collapsed(NodeSpan nodes) {
  std::size_t repeats = 0;
  for (std::size_t k = 1; k < nodes.size(); ++k) repeats += std::ranges::count(nodes.first(k), nodes[k]);
  if (nodes.size() != 4) return nodes.size() > 2 && repeats != 0;
  return repeats > 1 || nodes[0] == nodes[2] || nodes[1] == nodes[3];
}

}  // namespace

std::vector<ElementRun> runs_of(std::span<const std::int32_t> elements) {
  std::vector<ElementRun> runs;
  for (const std::size_t element : elements) {
    if (runs.empty() || runs.back().end != element) runs.push_back({element, element});
    ++runs.back().end;
  }
  return runs;
}

std::string check_sides(std::int64_t id, std::int64_t size) {
  if (size < 1) return cat("cell ", id, " has ", size, " nodes");
  return size > max_sides ? refusal(cat("cell ", id), cat(size, " sides"), Unsupported::many_sides) : "";
}

Document& Builder::add_document(InputFile file, std::string extension) {
  return source_.documents.emplace_back(std::move(file), std::move(extension));
}

void Builder::expect_nodes(const Scanner& in, std::size_t count, Document& document, Storage storage) {
  if (const std::string why = beyond_limits(mesh.node_count() + count, 0); !why.empty()) in.fail(why);
  make_room(mesh.points, 3 * count);
  document.expect(3 * count);
  if (points_document_ != nullptr) return;
  points_document_ = &document;
  points_column_ = document.add_column({"", storage, in.swapped});
  mesh.single_precision = storage == Storage::float32 || storage == Storage::float_text;
}

Placed Builder::read_coordinate(Scanner& in, std::int64_t id) const {
  const Placed number = points_document_->parse(in, points_column_);
  if (!std::isfinite(number.value)) in.fail(cat("node ", id, " has a coordinate that is not finite"));
  return number;
}

Node Builder::read_node(Scanner& in, std::int64_t id, int dimension) const {
  Node node{id, dimension};
  for (int axis = 0; axis < dimension; ++axis) node.at[axis] = read_coordinate(in, id);
  node.ends_file = in.remaining() == 0;
  return node;
}

void Builder::add_point(const Node& node) {
  const std::size_t index = mesh.node_count();
  source_.dimension = std::min(source_.dimension, node.dimension);
  for (int axis = 0; axis < 3; ++axis) {
    mesh.points.push_back(axis < node.dimension ? points_document_->note(node.at[axis], points_column_, index, axis)
                                                : 0);
  }
  if (node.ends_file) warn(mesh, Code::maybe_truncated, open_ended);
}

void Builder::close_nodes(const Scanner& in) {
  if (const std::string why = beyond_limits(mesh.node_count(), 0); !why.empty()) in.fail(why);
  if (const auto twice = node_numbers.index()) in.fail(cat("two nodes have the number ", *twice));
}

void Builder::name_tags(std::initializer_list<const char*> names) {
  for (const char* name : names) extras.cell_tags.push_back({name, {}});
  extras.regions = *names.begin();
}

void Builder::expect_cells(const Scanner& in, std::size_t count) {
  if (const std::string why = beyond_limits(0, extras.elements.sizes.size() + count); !why.empty()) in.fail(why);
  make_cell_room(count);
}

void Builder::make_cell_room(std::size_t count) {
  make_room(extras.elements.sizes, count);
  make_room(mesh.connectivity, 3 * count);
  cells_document->expect_triangles(count);
  for (Tags& tags : extras.cell_tags) make_room(tags.values, count);
}

void Builder::add(std::int64_t id, NodeSpan nodes, int order, const std::array<std::int64_t, 2>& tags,
                  CellRecord record) {
  if (extras.elements.sizes.size() == max_cells) document().file.fail(beyond_limits(0, max_cells + 1));
  if (order != mesh.order && std::ssize(nodes) > order + 1 && !mesh.connectivity.empty()) {
    cells_document->file.fail(refusal(cat("element ", id), cat(nodes.size(), " nodes"), Unsupported::mixed_orders));
  }
  cell_numbers.add(id);
  if (extras.elements.sizes.size() == extras.elements.sizes.capacity()) make_cell_room(1);
  record.element = static_cast<std::uint32_t>(element_count());
  if (nodes.size() == 3 && order == 1 && record.position != 0) cells_document->note(record);
  extras.elements.add(nodes, order, mesh);
  for (std::size_t i = 0; i < extras.cell_tags.size(); ++i) extras.cell_tags[i].values.push_back(tags[i]);
}

void Builder::add_element(const Element& element) {
  const auto& [id, cell, tags] = element;
  if (cell.ends_file) warn(mesh, Code::maybe_truncated, open_ended);
  add(id, NodeSpan(cell.nodes).first(cell.size), cell.order, tags, {.position = cell.position, .width = cell.width});
}

void Builder::add_cell(std::int64_t id, NodeSpan nodes, std::int64_t tag, CellRecord record, int order) {
  add(id, nodes, order, {tag}, record);
}

void Builder::repeat_element(const Cell& first, const Cell& again) {
  if (again.size != 3) return;
  CellRecord record{again.position, static_cast<std::uint32_t>(element_count() - 1), again.width};
  for (std::size_t k = 0; k < 3; ++k) {
    record.corners[k] = static_cast<std::uint8_t>(std::ranges::find(first, again.nodes[k]) - first.begin());
  }
  cells_document->note(record);
}

void Builder::add_string(std::span<const std::int32_t> nodes, std::int64_t tag) {
  if (!nodes.empty() && nodes.front() == nodes.back()) pin(mesh, nodes.front());
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const auto id = static_cast<std::int64_t>(extras.elements.sizes.size()) + 1;
    if (nodes[i - 1] != nodes[i]) add_element({id, {2, {nodes[i - 1], nodes[i]}}, {tag}});
  }
}

void Builder::add_set(std::string_view name, const std::vector<ElementRun>& runs) {
  if (name.empty()) return;
  const auto [entry, is_new] = element_sets_.try_emplace(to_utf8(name));
  std::vector<ElementRun>& all = entry->second;
  all.insert(all.end(), runs.begin(), runs.end());
  if (is_new) sets.push_back({entry->first, [this, &all] { return nodes_of(all); }});
}

void Builder::add_node_set(std::string_view name, std::vector<std::int32_t> nodes) {
  if (!name.empty()) sets.push_back({to_utf8(name), [all = std::move(nodes)] { return all; }});
}

std::vector<std::int32_t> Builder::nodes_of(const std::vector<ElementRun>& runs) const {
  std::vector<bool> member(element_count());
  for (const ElementRun& run : runs) std::fill_n(member.begin() + run.first, run.end - run.first, true);
  std::vector<std::int32_t> found;
  extras.elements.for_each(mesh, [&](std::size_t i, NodeSpan nodes) {
    if (member[i]) found.insert(found.end(), nodes.begin(), nodes.end());
  });
  return found;
}

std::size_t Builder::add_field(Document& document, std::string_view name, int components, Storage storage,
                               bool swapped) {
  const Field& field = extras.fields.emplace_back(Field{source_.point_names.unique(to_utf8(name)), components, {}});
  return document.add_column({field.name, storage, swapped});
}

std::size_t Builder::add_cell_field(Document& document, const std::string& name, int components, Storage storage,
                                    bool swapped) {
  extras.cell_fields.push_back({name, components, {}});
  return document.add_column({.field = name, .storage = storage, .swapped = swapped, .of_cells = true});
}

std::size_t Builder::unused_nodes() const {
  std::vector<std::uint8_t> used(mesh.node_count());
  for (const auto* nodes : {&mesh.connectivity, &mesh.lines, &std::as_const(extras.elements.vertices)}) {
    for (const std::int32_t node : *nodes) used[node] = 1;
  }
  return static_cast<std::size_t>(std::count(used.begin(), used.end(), 0));
}

void Builder::hide_collapsed() {
  std::size_t count = 0;
  extras.elements.hide(mesh, [&](std::size_t /*element*/, NodeSpan nodes) {
    const bool collapsed = is_collapsed(nodes);
    count += collapsed ? 1 : 0;
    return collapsed ? Hiding::with_pins : Hiding::none;
  });
  if (count == 0) return;
  warn(mesh, Code::cells_left_out, cat("cells that list a node twice are left out, and their nodes stay: ", count));
}

void Builder::use_arrays() {
  const Arrays arrays{.of_cells = candidates(extras.cell_tags, extras.cell_fields),
                      .of_points = candidates(extras.node_tags, extras.fields),
                      .own_regions = extras.regions,
                      .sets = std::move(sets),
                      .typeless = true};
  document().file.blame([&] { extras.regions = select(mesh, extras.elements, arrays, reading.options); });
  // Where the format has no tags for faces, or the file has one zone, only the lines' tags mean anything.
  if (mesh.regions_from == "region" && !varies(mesh.regions)) {
    mesh.regions = std::vector<std::int64_t>();
    mesh.regions_from.clear();
  }
}

Mesh Builder::finish() {
  if (!mesh.pinned.empty()) mesh.pinned.resize(mesh.node_count());
  make_room(mesh.node_ids, mesh.node_count());
  mesh.node_ids.resize(mesh.node_count());
  for (std::size_t node = 0; node < mesh.node_count(); ++node) mesh.node_ids[node] = node_numbers[node];

  const std::vector<std::uint8_t>& sizes = extras.elements.sizes;
  document().file.blame([&] { mesh.offsets = extras.elements.face_offsets(); });
  make_room(mesh.cell_ids, sizes.size());
  for (std::size_t cell = 0; cell < sizes.size(); ++cell) {
    if (extras.elements.is_face(cell)) mesh.cell_ids.push_back(cell_numbers[cell]);
  }
  use_arrays();
  return std::move(mesh);
}

}  // namespace planish::io
