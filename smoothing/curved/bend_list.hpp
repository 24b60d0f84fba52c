// The middles that may move, coloured so that no two of a colour share a cell. They are chosen anew at each survey.
#pragma once

#include "smoothing/curved/bend.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// A straight edge is bent only for a cell that has under this share of the quality of its straight self.
inline constexpr double strained_share = 0.75;

template <class Exec>
class BendList {
 public:
  [[nodiscard]] Index size() const { return static_cast<Index>(list_.size()); }
  [[nodiscard]] bool empty() const { return list_.size() == 0; }

  /// Also sets Bows::curved, for the cells that may become so too.
  void choose(Workspace<Exec>& workspace) {
    Exec& exec = workspace.exec;
    const Bender bender{workspace.mesh.view(), {}};
    const CellTable cells = bender.mesh.cells;
    const Bows bows = bender.mesh.bows;
    const Point* points = bender.mesh.points;
    const double below = workspace.options.only_below > 0 ? workspace.options.only_below : infinity;
    exec.for_each("strained cells", cells.count, [=] PLANISH_HD(Index cell) {
      if (!bows.has_bow(cells, points, cell)) return static_cast<void>(bows.curved[cell] = 0);
      const double q = bows.cell(cells, points, cell).quality();
      const bool strained = !(q > 0) || q < lesser(below, strained_share * quality_of(cells.outline(cell, points)));
      bows.curved[cell] = strained ? strained_cell : curved_cell;
    });

    const auto sides = static_cast<Index>(cells.corner_range());
    const auto bend_of = BendNumbering{cells, sides};
    const auto chosen = exec.filter(
        "choose bends", std::size_t{1} * sides + (bows.middles.centres != nullptr ? cells.count : 0),
        [=] PLANISH_HD(Index i) {
          const Bend bend = bend_of(i);
          if (i < sides && (!cells.has_corner(i) || !bows.middles.owns(i))) return none;
          if (!bows.middles.is_free(bender.id_of(bend))) return none;
          return bender.is_strained(bend) || (!finite(below) && bows.is_curved(bend.cell) && bender.is_bowed(bend))
                     ? i
                     : none;
        });
    const Index* number = chosen.data();
    Bend* list = (list_ = exec.template allocate<Bend>(chosen.size())).data();
    exec.for_each("list bends", chosen.size(), [=] PLANISH_HD(Index i) {
      bender.for_each_cell(list[i] = bend_of(number[i]), [&](Index cell, Index /*side*/) {
        if (atomic_load(bows.curved + cell) == 0) atomic_store(bows.curved + cell, curved_cell);
      });
    });
    if (!empty()) color(exec, bender, workspace.mesh.topology->node_count);
  }

  /// Every colour once. A bend that moves wakes its cells' corners.
  void sweep(Exec& exec, const WorkingView& mesh, const Pass& pass) const {
    const Bender bender{mesh, pass};
    const Bend* list = list_.data();
    // Bends of one colour share corners, so they must not read those flags while others write them.
    const auto flags = exec.template allocate<std::uint8_t>(list_.size());
    std::uint8_t* visited = flags.data();
    exec.for_each("wake bends", list_.size(), [=] PLANISH_HD(Index i) {
      bool awake = bender.is_strained(list[i]) || (!pass.sparse && !pass.untangling.tangled_only);
      for (int k = 0; k < mesh.cells.size(list[i].cell) && !pass.untangling.tangled_only; ++k) {
        const Index node = mesh.cells[list[i].cell][k];
        awake = awake || (mesh.roles[node] == Role::free && mesh.awake[node] != 0);
      }
      visited[i] = awake ? 1 : 0;
    });
    for (const std::uint32_t count : color_sizes_) {
      exec.for_each_flagged("bend edges", visited, count, [=] PLANISH_HD(Index i) {
        if (!bender.move(list[i])) return;
        bender.for_each_cell(list[i], [&](Index cell, Index /*side*/) {
          for (int k = 0; k < mesh.cells.size(cell); ++k) atomic_store(mesh.awake + mesh.cells[cell][k], 1);
        });
      });
      list += count;
      visited += count;
    }
  }

  /// Sorts the list by colour. Public only for nvcc.
  void color(Exec& exec, const Bender& bender, Index nodes) {
    constexpr int most_conflicts = 10;  // the middles of two quads, with the bend's own
    const auto count = static_cast<Index>(list_.size());
    const auto entries = exec.template allocate<Index>(nodes);
    const auto ids = exec.template allocate<Index>(count);
    const auto begins = exec.template allocate<Slot>(count + 1);
    const auto links = exec.template allocate<Index>(std::size_t{most_conflicts} * count);
    const auto roles = exec.template zeros<Role>(count);
    exec.fill_bytes(entries.data(), nodes * sizeof(Index), none);
    exec.fill_bytes(links.data(), links.size() * sizeof(Index), none);
    const Fans conflicts{begins.data(), nullptr, links.data(), most_conflicts};
    const Bend* list = list_.data();
    Index* entry = entries.data();
    Index* id = ids.data();
    exec.for_each("number bends", count + 1, [=] PLANISH_HD(Index i) {
      conflicts.begin[i] = i;
      if (i < count) entry[id[i] = bender.id_of(list[i])] = i;
    });
    exec.for_each("link bends", count, [=] PLANISH_HD(Index i) {
      Index* link = conflicts.link(i);
      bender.for_each_cell(list[i], [&](Index cell, Index /*side*/) {
        bender.mesh.bows.middles.for_each(bender.mesh.cells, cell, [&](Index other) { *link++ = entry[other]; });
      });
    });
    const auto colors = color_in_rounds(exec, {count, conflicts, roles.data(), id});
    auto [order, keys, sizes] = keys_of_colors(exec, colors);
    exec.sort(keys, order, static_cast<int>(std::bit_width(sizes.size())));
    list_ = permuted(exec, list_, order.data());
    color_sizes_ = std::move(sizes);
  }

  /// Sides, and then the cells' centres.
  struct BendNumbering {
    CellTable cells;
    Index sides;

    PLANISH_INLINE Bend operator()(Index i) const {
      return i < sides ? Bend{cells.cell_of(i), i} : Bend{i - sides, none};
    }
  };

 private:
  Buffer<Exec, Bend> list_;
  std::vector<std::uint32_t> color_sizes_;
};

}  // namespace planish::detail
