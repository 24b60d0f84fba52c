#include "apps/mpi/joined_pieces.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "io/source.hpp"
#include "io/text.hpp"
#include "mesh/fields.hpp"
#include "mesh/reductions.hpp"
#include "mesh/warn.hpp"
#include "smoothing/mpi/terms.hpp"

namespace planish::app {
namespace {

using detail::Peers;
using Texts = std::vector<std::string>;

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  if (to.empty()) return std::swap(from, to);
  to.insert(to.end(), from.begin(), from.end());
  from = std::vector<T>();
}

/// Rows of a joined array, which may be empty.
template <class T>
std::vector<T> rows_of(const std::vector<T>& all, std::size_t first, std::size_t count, std::size_t width = 1) {
  if (all.empty()) return {};
  return {all.begin() + first * width, all.begin() + (first + count) * width};
}

std::string describe_arrays(const ReadPiece& piece) {
  std::string text = "the fields";
  for (const Field& field : piece.mesh.fields) text += io::cat(' ', io::quote(field.name), " (", field.components, ')');
  return piece.mesh.fields.empty() ? "no fields" : text;
}

/// Gives all pieces' fields one order, and returns their names.
Texts match_fields(Peers& peers, std::vector<ReadPiece>& pieces) {
  const auto has_nodes = [](const ReadPiece& piece) { return piece.mesh.node_count() > 0; };
  const auto first = std::ranges::find_if(pieces, has_nodes);
  for (ReadPiece& piece : pieces) std::ranges::sort(piece.mesh.fields, {}, &Field::name);
  Texts model;
  if (first != pieces.end()) {
    model = {first->name, describe_arrays(*first)};
    for (const Field& field : first->mesh.fields) model.push_back(field.name);
  }
  model = first_texts(peers, model);
  for (const ReadPiece& piece : pieces) {
    if (has_nodes(piece) && describe_arrays(piece) != model[1])
      throw FileError(io::cat(piece.name, " has ", describe_arrays(piece), ", but ", model[0], " has ", model[1]));
  }
  return model.empty() ? model : Texts(model.begin() + 2, model.end());
}

struct TagRange {
  std::int64_t least = INT64_MAX, most = INT64_MIN;

  void merge(const TagRange& other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
};

/// As for a mesh in one piece: the first array that divides it, or else the first.
void choose_regions(Peers& peers, std::vector<ReadPiece>& pieces) {
  Texts names;
  for (const ReadPiece& piece : pieces) {
    if (piece.mesh.cell_count() == 0 || !names.empty()) continue;
    for (const io::Tags& choice : piece.notes.region_choices) names.push_back(choice.name);
  }
  names = first_texts(peers, names);
  const auto take = [&](const std::string& name) {
    TagRange range;
    for (ReadPiece& piece : pieces) {
      if (piece.mesh.cell_count() == 0) continue;
      const auto choice = std::ranges::find(piece.notes.region_choices, name, &io::Tags::name);
      if (choice == piece.notes.region_choices.end()) {
        throw FileError(io::cat(piece.name, " lacks the regions ", io::quote(name),
                                " that another piece has; say which array has them with --regions"));
      }
      for (const std::int64_t tag : choice->values) range.merge({tag, tag});
      piece.mesh.regions = choice->values;
      piece.mesh.regions_from = name;
    }
    peers.merge(std::span(&range, 1));
    return range.least < range.most;
  };
  if (!names.empty() && std::ranges::none_of(names, take)) take(names.front());
}

/// Each once. Coordinates look like degrees only if those of all pieces do.
void gather_diagnostics(Peers& peers, const std::vector<ReadPiece>& pieces, Mesh& joined) {
  std::set<std::string> texts;
  bool other_units = false;
  for (const ReadPiece& piece : pieces) {
    const std::vector<Diagnostic>& found = piece.mesh.diagnostics;
    other_units |=
        piece.mesh.node_count() > 0 && std::ranges::count(found, Code::looks_like_degrees, &Diagnostic::code) == 0;
    for (const Diagnostic& one : found) texts.insert(static_cast<char>(one.code) + one.message);
  }
  other_units = detail::anywhere(peers, other_units);
  const Texts all = gather_texts(peers, {texts.begin(), texts.end()});
  for (const std::string& text : std::set(all.begin(), all.end())) {
    const auto code = static_cast<Code>(text.front());
    if (code != Code::looks_like_degrees || !other_units) detail::warn(joined, code, text.substr(1));
  }
}

std::string first_name(Peers& peers, const std::vector<ReadPiece>& pieces, std::string Mesh::*member) {
  Texts names;
  for (const ReadPiece& piece : pieces) {
    if (piece.mesh.cell_count() > 0 && !(piece.mesh.*member).empty()) names.push_back(piece.mesh.*member);
  }
  names = first_texts(peers, names);
  return names.empty() ? "" : names.front();
}

}  // namespace

Texts gather_texts(Peers& peers, const Texts& texts) {
  std::vector<std::size_t> sizes;
  std::vector<char> letters;
  for (const std::string& text : texts) {
    sizes.push_back(text.size());
    letters.insert(letters.end(), text.begin(), text.end());
  }
  letters = peers.gather(letters);
  Texts all;
  const char* next = letters.data();
  for (const std::size_t size : peers.gather(sizes)) next += all.emplace_back(next, size).size();
  return all;
}

Texts first_texts(Peers& peers, const Texts& texts) {
  detail::Least<int> first{texts.empty() ? peers.size() : peers.rank()};
  peers.merge(std::span(&first, 1));
  return gather_texts(peers, first.value == peers.rank() ? texts : Texts());
}

Mesh JoinedPieces::join(Peers& peers, std::vector<ReadPiece> pieces, bool named) {
  pieces_ = std::move(pieces);
  Mesh joined;
  for (std::string& name : match_fields(peers, pieces_)) joined.fields.push_back({std::move(name), 1, {}});
  if (!named) choose_regions(peers, pieces_);
  joined.regions_from = first_name(peers, pieces_, &Mesh::regions_from);
  joined.pins_from = first_name(peers, pieces_, &Mesh::pins_from);
  gather_diagnostics(peers, pieces_, joined);
  if (std::ranges::any_of(pieces_, [](const ReadPiece& piece) { return !piece.mesh.offsets.empty(); }))
    joined.offsets = {0};
  for (ReadPiece& piece : pieces_) append(piece, joined);
  if (detail::anywhere(peers, cell_ids_.size() < joined.cell_count())) cell_ids_ = {};
  return joined;
}

void JoinedPieces::append(ReadPiece& piece, Mesh& joined) {
  Mesh& mesh = piece.mesh;
  const Span span =
      spans_.emplace_back(Span{joined.node_count(), mesh.node_count(), joined.cell_count(), mesh.cell_count()});
  if (span.nodes == 0) return;
  if (span.first_node + span.nodes > max_nodes || joined.connectivity.size() + mesh.connectivity.size() > INT32_MAX)
    throw MeshError("the pieces are too large for so few ranks");
  if (!joined.metric.empty() && joined.metric_components != mesh.metric_components)
    throw FileError(piece.name + " has a metric of other components than the piece before it");
  joined.order = std::max(joined.order, mesh.order);
  joined.metric_components = mesh.metric_components;
  const auto first_corner = static_cast<std::int32_t>(joined.connectivity.size());
  for (std::size_t cell = 1; cell <= span.cells && !joined.offsets.empty(); ++cell)
    joined.offsets.push_back(first_corner +
                             (mesh.offsets.empty() ? static_cast<std::int32_t>(3 * cell) : mesh.offsets[cell]));
  for (auto* nodes : {&mesh.connectivity, &mesh.lines}) {
    for (std::int32_t& node : *nodes) node += static_cast<std::int32_t>(span.first_node);
  }
  mesh.pinned.resize(span.nodes);
  move_to_end(mesh.points, joined.points);
  move_to_end(mesh.connectivity, joined.connectivity);
  move_to_end(mesh.lines, joined.lines);
  move_to_end(mesh.regions, joined.regions);
  move_to_end(mesh.pinned, joined.pinned);
  move_to_end(mesh.metric, joined.metric);
  move_to_end(piece.notes.node_ids, node_ids_);
  move_to_end(piece.notes.cell_ids, cell_ids_);
  piece.notes = {};
  for (std::size_t i = 0; i < mesh.fields.size(); ++i) {
    Field& field = joined.fields[i];
    move_to_end(mesh.fields[i].values, field.values);
    field.components = mesh.fields[i].components;
    field.fill_value = mesh.fields[i].fill_value;
    field.kind = detail::is_bed(mesh.fields[i]) ? FieldKind::quantity : mesh.fields[i].kind;
  }
}

mpi::Piece JoinedPieces::ids() const { return {node_ids_.data(), cell_ids_.empty() ? nullptr : cell_ids_.data()}; }

Mesh JoinedPieces::take(std::size_t index, const Mesh& joined) {
  Mesh mesh = std::move(pieces_[index].mesh);
  const Span& span = spans_[index];
  if (span.nodes == 0) return mesh;
  mesh.connectivity = mesh.source->connectivity;
  mesh.points = rows_of(joined.points, span.first_node, span.nodes, 3);
  mesh.colors = rows_of(joined.colors, span.first_node, span.nodes);
  for (std::size_t i = 0; i < mesh.fields.size(); ++i)
    mesh.fields[i].values = rows_of(joined.fields[i].values, span.first_node, span.nodes, mesh.fields[i].components);
  mesh.quality_before = rows_of(joined.quality_before, span.first_cell, span.cells);
  mesh.quality = rows_of(joined.quality, span.first_cell, span.cells);
  return mesh;
}

}  // namespace planish::app
