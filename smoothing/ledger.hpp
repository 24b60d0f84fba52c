// Each cell's quality against its target, kept from one survey to the next. Only the cells of nodes that have moved
// are measured again.
#pragma once

#include <utility>

#include "mesh/quantile.hpp"
#include "smoothing/targets/target_quality.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

template <class Exec>
class Ledger {
 public:
  /// Takes the qualities of the working mesh as it is.
  Ledger(Workspace<Exec>& workspace, Buffer<Exec, double> qualities)
      : workspace_(workspace), qualities_(std::move(qualities)) {}

  /// After a sparse pass, which flags the nodes that it moves.
  void some_changed() { state_ = state_ == State::current ? State::flagged : state_; }
  void all_changed() { state_ = State::outdated; }
  /// The same, and frees the memory until the next survey.
  void discard() {
    all_changed();
    qualities_ = {};
  }

  Survey survey() {
    Exec& exec = workspace_.exec;
    const WorkingView mesh = workspace_.mesh.view();
    const Index free_nodes = workspace_.mesh.topology->free_nodes();
    if (qualities_.size() == 0) qualities_ = exec.template allocate<double>(mesh.cells.count);
    double* quality = qualities_.data();
    bool all = std::exchange(state_, State::current) == State::outdated;
    const Index movers = exec.seams != nullptr ? workspace_.mesh.topology->node_count : free_nodes;
    if (all) exec.fill_bytes(mesh.moved, movers, 0);
    exec.for_each_flagged("moved cells", mesh.moved, all ? 0 : movers, [=] PLANISH_HD(Index node) {
      mesh.moved[node] = 0;
      mesh.fans.for_each_corner(node,
                                [&](Index corner) { atomic_store(quality + mesh.cells.cell_of(corner), unknown); });
    });
    const TargetQuality measure{workspace_.mesh.quality(), workspace_.target};
    const CellTable cells = mesh.cells;
    const std::uint8_t* awake = mesh.awake;
    if (!measure.reported.all_plain()) {
      exec.for_each("measure any cells", cells.count, [=] PLANISH_HD(Index cell) {
        if (all || quality[cell] == unknown) quality[cell] = measure(cell);
      });
      all = false;
    }
    const Survey own =
        exec.reduce("survey", greater(cells.count, free_nodes), Survey{}, [=] PLANISH_HD(Index i, Survey & found) {
          if (i < free_nodes) found.awake += awake[i];
          if (i >= cells.count || cells.is_left_out(i)) return;
          double q = all ? unknown : quality[i];
          if (q == unknown) quality[i] = q = measure.of_plain(i);
          if (!cells.is_ghost(i)) found.add(q, cells.is_movable(i), cells.is_flagged_triangle(i));
        });
    return merged(exec.seams, own);
  }

  double* qualities() {
    if (state_ != State::current) survey();
    return qualities_.data();
  }

  /// Sets the flags of the nodes of the cells whose quality is the level or less.
  void flag_nodes_below(double level, std::uint8_t* flags) {
    const double* quality = qualities();
    const CellTable cells = workspace_.mesh.topology->cells();
    workspace_.exec.for_each("nodes of poor cells", cells.count, [=] PLANISH_HD(Index cell) {
      if (quality[cell] > level) return;
      for (int k = 0; k < cells.size(cell); ++k) atomic_store(flags + cells[cell][k], 1);
    });
  }

  /// See Engine::quality_at.
  double quality_at(double share) {
    const double* quality = qualities();
    const CellTable cells = workspace_.mesh.topology->cells();
    const CountedQuality movable{cells, quality, CellTable::movable};
    return quantile(workspace_.exec, movable, cells.count, quality_histogram(workspace_.exec, movable, cells.count),
                    cells.count + workspace_.mesh.topology->cells_elsewhere, share);
  }

 private:
  static constexpr double unknown = infinity;
  enum class State { current, flagged, outdated };

  Workspace<Exec>& workspace_;
  Buffer<Exec, double> qualities_;
  State state_ = State::current;
};

}  // namespace planish::detail
