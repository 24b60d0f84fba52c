// The frame of a Gmsh file, and the sections that all its versions share.
#include "io/native/gmsh.hpp"

#include <cmath>
#include <limits>

#include "io/rules/labels.hpp"

namespace planish::io {
namespace {

struct DataHeader {
  std::string name;
  std::size_t components = 0;
  std::size_t count = 0;
};

DataHeader read_data_header(GmshFile& file) {
  Scanner& in = file.in;
  DataHeader header;
  for (std::size_t i = 0, strings = in.count(2, "string tags"); i < strings; ++i) {
    in.next_line();
    const std::string_view text = unquoted(Scanner(in).line());
    if (i == 0) header.name = text.substr(0, text.find('\0'));
  }
  in.next_line();
  for (std::size_t left = in.count(2, "real tags"); left > 0; --left) in.real("a real tag");
  const std::size_t integers = in.count(2, "integer tags");
  if (integers < 3) in.fail("the data needs three integer tags: its step, its components and its length");
  in.integer("a time step");
  header.components = in.count(0, "components");
  if (header.components == 0 || header.components > 1024)
    in.fail(cat("data cannot have ", header.components, " components"));
  header.count = in.count(2 * header.components + 2, "records");
  for (std::size_t i = 3; i < integers; ++i) in.integer("an integer tag");
  file.start_data();
  return header;
}

class GmshReader {
 public:
  explicit GmshReader(Builder& builder)
      : builder_(builder),
        file_{builder, Scanner(builder.document().file.bytes, builder.document().file.name(), {.comments = "#"})} {}

  void run() {
    builder_.name_tags({"gmsh:physical", "gmsh:geometrical"});
    // Like Gmsh, pass over whatever stands between sections.
    while (in_.more()) {
      const std::size_t start = in_.position();
      const std::string_view word = in_.word();
      if (!word.starts_with('$')) {
        in_.line();
      } else if (!section(word.substr(1))) {
        waiting_.push_back(start);
      }
    }
    for (const char* needed : {"MeshFormat", "Nodes", "Elements"}) {
      // Data can be read only after the elements that it is for.
      if (same(needed, "Elements")) revisit("$Elements");
      if (!seen_.contains(needed)) in_.expected(cat('$', needed));
    }
    revisit({});
    version4_.finish();
    choose_regions();
    name_groups();
    keep_described();
    warn_of_stale(partial_data_, "is not on every node");
    warn_of_stale(corner_data_, "is given at the corners of each element");
  }

 private:
  /// Reads the waiting sections of this name or, with no name, all that are left.
  void revisit(std::string_view only) {
    const std::size_t resume = in_.position();
    std::erase_if(waiting_, [&](std::size_t start) {
      in_.seek(start);
      const std::string_view word = in_.word();
      return (only.empty() || same(word, only)) && section(word.substr(1));
    });
    in_.seek(resume);
  }

  void once(const char* name) {
    if (!seen_.insert(name).second) in_.fail(cat("there is a second $", name, " section"));
  }

  /// Returns false for a section that must wait for what it refers to.
  bool section(std::string_view name) {
    const bool after_nodes = same(name, "Elements") || same(name, "Periodic") || same(name, "NodeData");
    const bool waits =
        (after_nodes && !seen_.contains("Nodes")) || (same(name, "ElementData") && !seen_.contains("Elements"));
    if (same(name, "NOD")) in_.fail("MSH 1 is not read; save the mesh as MSH 2.2 or 4.1");
    in_.line();
    if (waits || !read(name)) skip_to_end(name);
    const std::string end = cat("$End", name);
    if (!in_.accept(end)) in_.expected(in_.at_number() ? end + " (is a count too low?)" : end);
    return !waits;
  }

  void skip_to_end(std::string_view name) {
    const std::string end = cat("$End", name);
    const std::string_view rest = in_.rest();
    std::size_t at = rest.find('$');
    while (at != std::string_view::npos && !begins(rest.substr(at), end)) at = rest.find('$', at + 1);
    if (at == std::string_view::npos) in_.fail(cat("the section ", quote(name), " has no end: the file is cut short"));
    in_.seek(in_.position() + at);
  }

  /// Returns false if the rest of the section is to be passed over.
  bool read(std::string_view name) {
    if (same(name, "MeshFormat")) return format(), true;
    if (same(name, "NodeData")) return node_data();
    if (same(name, "ElementData")) return element_data();
    if (same(name, "ElementNodeData")) return corner_data_.insert(read_data_header(file_).name), false;
    if (!old_ && same(name, "GhostElements")) return version4_.note_ghosts(), false;
    if (same(name, "PhysicalNames")) return physical_names(), false;
    const bool partitioned = same(name, "PartitionedEntities");
    const bool parametric = same(name, "ParametricNodes");
    if (parametric || same(name, "Nodes")) {
      if (!seen_.contains("MeshFormat")) in_.fail("$MeshFormat must come before $Nodes");
      once("Nodes");
      old_ ? gmsh2::read_nodes(file_, parametric) : version4_.read_nodes();
      builder_.close_nodes(in_);
    } else if (same(name, "Elements")) {
      once("Elements");
      old_ ? gmsh2::read_elements(file_) : version4_.read_elements();
    } else if (same(name, "Periodic")) {
      old_ ? gmsh2::read_periodic(file_) : version4_.read_periodic();
    } else if (!old_ && (partitioned || same(name, "Entities"))) {
      version4_.read_entities(partitioned);
    } else {
      return false;
    }
    return true;
  }

  void format() {
    // Views that are appended to a mesh repeat this section.
    const bool again = !seen_.insert("MeshFormat").second;
    const double version = in_.real("the version");
    const bool old = version >= 2 && version < 3;
    if (!old && version != 4.1) in_.fail(cat("MSH ", version, " is not read; save the mesh as MSH 2.2 or 4.1"));
    const bool binary = in_.integer("0 for text or 1 for binary") != 0;
    const std::int64_t size = in_.integer("the data size");
    if (again && binary != in_.binary) in_.fail("the file changes between text and binary");
    if (!again) old_ = old;
    in_.binary = binary;
    if (!binary) return;
    if (size != 8 && (old || size != 4)) in_.fail(cat("the data size ", size, " is not supported"));
    file_.wide = size == 8;
    in_.line();
    const char* one = in_.take(4, "the header").data();
    in_.swapped = load<std::int32_t>(one, false) != 1;
    if (load<std::int32_t>(one, in_.swapped) != 1) in_.fail("the mark of the byte order is damaged");
  }

  /// This section is text even in a binary file. The mesh does not depend on it, so it is read as far as it is sound.
  void physical_names() {
    Scanner line = in_;
    line.by_line = true;
    line.more();
    while (line.next_line() && line.at_number()) {
      double key[2] = {};
      for (double& number : key) parse_real(line.word(), number);
      group_names_[{to_tag(key[0]), to_tag(std::abs(key[1]))}] = unquoted(Scanner(line).line());
    }
  }

  /// A group of points or curves is also called by its number.
  void name_groups() {
    for (const auto& [group, runs] : file_.groups) {
      const auto named = group_names_.find(group);
      if (named != group_names_.end()) builder_.add_set(named->second, runs);
      if (group.first < 2) builder_.add_set(cat(group.second), runs);
    }
  }

  void keep_described() {
    if (!corner_data_.empty()) file_.described["$ElementNodeData"].reset();
    for (const auto& [section, ids] : file_.described) {
      const auto is_listed = [&, &listed = ids](std::size_t i) {
        return !listed || listed->contains(builder_.cell_numbers[i]);
      };
      keep_cells(builder_.mesh, builder_.extras.elements, is_listed, section);
    }
  }

  void warn_of_stale(const std::set<std::string>& names, const char* why) {
    if (names.empty()) return;
    warn(builder_.mesh, Code::not_resampled,
         cat("the data ", quote_all({names.begin(), names.end()}), ' ', why,
             ", so it is not resampled, and VTK output lacks it"));
  }

  bool node_data() {
    const DataHeader header = read_data_header(file_);
    const std::size_t nodes = builder_.mesh.node_count();
    if (header.count != nodes) {
      partial_data_.insert(header.name);
      return false;
    }
    const int components = static_cast<int>(header.components);
    Document& document = builder_.document();
    const std::size_t column = builder_.add_field(document, header.name, components, file_.storage(), in_.swapped);
    std::vector<double>& values = builder_.extras.fields.back().values;
    values.resize(nodes * components);
    std::vector<bool> given(nodes);
    for (std::size_t i = 0; i < nodes; ++i) {
      const std::size_t node = builder_.node(in_, file_.integer("a node's number"));
      if (given[node]) in_.fail(cat("node ", builder_.node_numbers[node], " has two values"));
      given[node] = true;
      for (int k = 0; k < components; ++k) values[node * components + k] = document.read(in_, column, node, k);
    }
    return true;
  }

  bool element_data() {
    const DataHeader header = read_data_header(file_);
    if (!cells_are_numbered_) cells_are_numbered_ = !builder_.cell_numbers.index();
    const std::size_t cells = builder_.extras.elements.sizes.size();
    // The further records that MSH 2 has of an element have values of their own.
    if (old_ && file_.overlapping_groups) file_.described["$ElementData"].reset();
    if (!*cells_are_numbered_ || 8 * header.count < cells) {
      file_.describe("$ElementData", [&](Scanner& in, const auto& add) {
        for (std::size_t i = 0; i < header.count; ++i) {
          add(GmshFile::integer(in, "an element's number"));
          GmshFile::skip_reals(in, header.components);
        }
      });
      return false;
    }
    const std::string name = cell_names_.unique(to_utf8(header.name));
    const int components = static_cast<int>(header.components);
    Document& document = builder_.document();
    const std::size_t column = builder_.add_cell_field(document, name, components, file_.storage(), in_.swapped);
    std::vector<double>& values = builder_.extras.cell_fields.back().values;
    values.assign(cells * components, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = 0; i < header.count; ++i) {
      const std::int32_t cell = builder_.cell_numbers.find(file_.integer("an element's number"));
      for (int k = 0; k < components; ++k) {
        const Placed value = document.parse(in_, column);
        if (cell != Numbering::absent) values[cell * header.components + k] = document.note(value, column, cell, k);
      }
    }
    if (name.starts_with("gmsh:")) builder_.extras.cell_fields.pop_back();
    return true;
  }

  void choose_regions() {
    Extras& extras = builder_.extras;
    if (file_.overlapping_groups) extras.regions = "gmsh:geometrical";
    for (const Field& field : extras.cell_fields) {
      if (field.name == "region" && field.components == 1) extras.regions = field.name;
    }
  }

  Builder& builder_;
  GmshFile file_;
  Scanner& in_ = file_.in;
  Gmsh4 version4_{file_};
  bool old_ = true;
  std::set<std::string_view> seen_;
  std::vector<std::size_t> waiting_;
  std::optional<bool> cells_are_numbered_;  ///< no two have the same number
  Names cell_names_;
  std::map<GmshKey, std::string> group_names_;
  std::set<std::string> partial_data_;
  std::set<std::string> corner_data_;
};

}  // namespace

Shape GmshFile::shape(const Scanner& from, std::int64_t type, std::int64_t id) {
  if (type >= 1 && type <= 3) return {static_cast<std::size_t>(type) + 1};
  if (type >= 8 && type <= 10) return {3 * static_cast<std::size_t>(type - 7), 2};
  if (type == 15) return {1};
  if (type == 16) return {8, 2};
  const auto within = [&](std::int64_t first, std::int64_t last) { return type >= first && type <= last; };
  if (!within(1, 140)) from.fail(cat("element ", id, " has the unknown type ", type));
  const bool solid = within(4, 7) || within(11, 14) || within(17, 19) || within(29, 33) || type == 35 ||
                     within(71, 83) || within(87, 132);
  const Unsupported why = solid ? Unsupported::solid : type == 34 ? Unsupported::polygon : Unsupported::high_order;
  from.fail(refusal(cat("element ", id), cat("Gmsh type ", type), why));
}

void GmshFile::pin_periodic(std::int64_t id) {
  const std::int32_t node = builder.node_numbers.find(id);
  if (node != Numbering::absent) pin(builder.mesh, node);
}

void GmshFile::add_to_group(GmshKey group, ElementRun elements) {
  std::vector<ElementRun>& runs = groups[group];
  if (!runs.empty() && runs.back().end == elements.first) {
    runs.back().end = elements.end;
  } else {
    runs.push_back(elements);
  }
}

void GmshFile::warn_of_parameters() {
  warn(builder.mesh, Code::not_resampled,
       "the nodes' parametric coordinates are kept as they are, even where nodes move");
}

void read_gmsh(Builder& builder) { GmshReader(builder).run(); }

}  // namespace planish::io
