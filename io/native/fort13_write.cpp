// Only the lines of nodes whose values have changed are written anew, added or left out.
#include <cmath>
#include <ostream>
#include <utility>

#include "io/compare.hpp"
#include "io/native/fort13.hpp"

namespace planish::io {
namespace {

using Values = std::span<const double>;

bool are_same(Values a, Values b) { return std::ranges::equal(a, b, is_same); }

std::string_view line_end_of(std::string_view bytes) {
  const std::string_view rest = bytes.substr(bytes.find_first_of("\r\n"));
  return rest.substr(0, rest.starts_with("\r\n") ? 2 : 1);
}

class ListWriter {
 public:
  ListWriter(const NodalAttribute& attribute, std::string_view bytes, const Mesh& mesh, const Field& old,
             const Field& now)
      : attribute_(attribute), bytes_(bytes), mesh_(mesh), old_(old), now_(now), listed_(mesh.node_count()) {
    for (const NodalAttribute::Entry& entry : attribute.entries) listed_[entry.node] = true;
  }

  /// Writes what stands from the count to the end of the list.
  void write(std::ostream& out) {
    for (const NodalAttribute::Entry& entry : attribute_.entries) {
      copy_to(entry.line.begin);
      add_nodes_before(entry.node);
      rewrite(entry);
    }
    copy_to(attribute_.list_end);
    add_nodes_before(mesh_.node_count());
    const auto [begin, end] = attribute_.count;
    out << (count_ == attribute_.entries.size() ? std::string(bytes_.substr(begin, end - begin)) : cat(count_))
        << text_;
  }

 private:
  [[nodiscard]] static Values at(const Field& field, std::size_t node) {
    return Values(field.values).subspan(node * field.components, field.components);
  }
  [[nodiscard]] bool has_changed(std::size_t node) const { return !are_same(at(now_, node), at(old_, node)); }

  void copy_to(std::size_t position) {
    text_ += bytes_.substr(copied_, position - copied_);
    copied_ = position;
  }

  void append_values(std::size_t node) {
    const char* separator = "";
    for (const double value : at(now_, node)) text_ += cat(std::exchange(separator, " "), value);
  }

  void rewrite(const NodalAttribute::Entry& entry) {
    if (has_changed(entry.node)) {
      if (are_same(at(now_, entry.node), attribute_.defaults)) {
        copied_ = entry.line.end;
        return;
      }
      copy_to(entry.values.begin);
      append_values(entry.node);
      copied_ = entry.values.end;
    }
    copy_to(entry.line.end);
    ++count_;
  }

  /// So a list that is in order stays so.
  void add_nodes_before(std::size_t end) {
    for (; next_ < end; ++next_) {
      if (listed_[next_] || !has_changed(next_)) continue;
      if (!text_.ends_with('\n') && !text_.ends_with('\r')) text_ += line_end_;
      text_ += cat(node_number(mesh_, next_), ' ');
      append_values(next_);
      text_ += line_end_;
      ++count_;
    }
  }

  const NodalAttribute& attribute_;
  std::string_view bytes_;
  const Mesh& mesh_;
  const Field& old_;
  const Field& now_;
  std::vector<bool> listed_;
  std::string_view line_end_ = line_end_of(bytes_);
  std::size_t copied_ = attribute_.count.end;
  std::size_t next_ = 0;  ///< the first node that may still have to be added
  std::size_t count_ = 0;
  std::string text_;
};

}  // namespace

void write_nodal_attributes(std::span<const NodalAttribute> attributes, const InputFile& file, const Mesh& mesh,
                            std::ostream& out) {
  const std::string_view bytes = file.bytes;
  std::size_t copied = 0;
  for (const NodalAttribute& attribute : attributes) {
    const Field& old = mesh.source->extras.fields[attribute.field];
    const Field* now = find_like(mesh.fields, old);
    if (now == nullptr) continue;
    out << bytes.substr(copied, attribute.count.begin - copied);
    ListWriter(attribute, bytes, mesh, old, *now).write(out);
    copied = attribute.list_end;
  }
  out << bytes.substr(copied);
}

}  // namespace planish::io
