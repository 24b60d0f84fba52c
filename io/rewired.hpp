// Puts the new nodes of flipped triangles into the bytes of a file.
#pragma once

#include "io/document.hpp"

namespace planish::io {

class Rewired {
 public:
  Rewired(std::string_view bytes, std::span<const CellRecord> triangles, const Revision& revision) : bytes_(bytes) {
    if (revision.cells.empty() || triangles.empty()) return;
    // Flips only deal out the same nodes anew, so each is spelled as one of the old records has it.
    spellings_.resize(revision.mesh.node_count());
    Scanner in(bytes, {}, {.comments = "#*", .separators = ",=\\"});
    auto record = triangles.begin();
    for (const ChangedCell& cell : revision.cells) {
      for (; record != triangles.end() && record->element <= revision.elements[cell.face]; ++record) {
        if (record->element == revision.elements[cell.face]) add(in, *record, cell);
      }
    }
    if (std::ranges::any_of(edits_, [&](const Edit& edit) { return spellings_[edit.node].empty(); })) {
      throw ArgumentError("a changed cell has a node that none of the changed cells had in the file");
    }
    if (!std::ranges::is_sorted(edits_, {}, &Edit::position)) std::ranges::sort(edits_, {}, &Edit::position);
  }

  /// Calls take(text) for each part of the bytes from `begin` up to `end`.
  template <class Take>
  void copy(std::size_t begin, std::size_t end, const Take& take) const {
    const bool edited = !edits_.empty() && end > edits_.front().position && begin <= edits_.back().position;
    auto edit = edited ? std::ranges::lower_bound(edits_, begin, {}, &Edit::position) : edits_.end();
    for (; edit != edits_.end() && edit->position < end; ++edit) {
      take(bytes_.substr(begin, edit->position - begin));
      take(spellings_[edit->node]);
      begin = edit->position + edit->length;
    }
    take(bytes_.substr(begin, end - begin));
  }

 private:
  struct Edit {
    std::size_t position;
    std::uint32_t length;
    std::int32_t node;
  };

  /// In OBJ, a node's number takes along those of its texture point and its normal, after slashes.
  static std::size_t spelling_length(Scanner& in) {
    double number = 0;
    const std::size_t length = parse_real(in.rest(), number);
    return in.rest().substr(length).starts_with('/') ? in.peek().size() : length;
  }

  void add(Scanner& in, const CellRecord& record, const ChangedCell& cell) {
    in.seek(record.position);
    for (const std::uint8_t corner : record.corners) {
      if (record.width == 0) in.more();
      const auto length = static_cast<std::uint32_t>(record.width == 0 ? spelling_length(in) : record.width);
      if (cell.after[corner] != cell.before[corner]) edits_.push_back({in.position(), length, cell.after[corner]});
      spellings_[cell.before[corner]] = in.take(length, "a node's number");
    }
  }

  std::string_view bytes_;
  std::vector<std::string_view> spellings_;
  std::vector<Edit> edits_;
};

}  // namespace planish::io
