// All that one mesh has on one executor. Targets and placements prepare themselves from it.
#pragma once

#include <utility>

#include "planish/smooth.hpp"
#include "smoothing/flip/barriers.hpp"
#include "smoothing/flip/new_cells.hpp"
#include "smoothing/no_data.hpp"
#include "smoothing/surface/data.hpp"
#include "smoothing/targets/target.hpp"
#include "smoothing/tuning.hpp"
#include "smoothing/working_mesh.hpp"

namespace planish::detail {

template <class Exec>
struct Workspace {
  Workspace(MeshView view, Options asked, const Tuning& tuning)
      : caller(std::move(view)), options(std::move(asked)), exec(caller, options, tuning) {}

  const MeshView caller;
  const Options options;
  Exec exec;  // before the buffers, so that it outlives them
  typename Exec::template Loan<double> caller_points;
  typename Exec::template Loan<double> caller_reference;
  Buffer<Exec, std::uint8_t> layers;  ///< the holds that adapting finds at its first call
  std::int64_t layer_nodes = 0;       ///< how many free nodes they hold
  BarrierStore<Exec> barriers;        ///< these two are for Options::flip
  CellLayout<Exec> layout;

  /// For FieldView::max_change: how far each of the input's free nodes may move. Empty in a call's first attempt.
  Buffer<Exec, double> tethers;
  Buffer<Exec, std::uint8_t> unflipped;  ///< see Barriers
  Buffer<Exec, std::uint8_t> watched;    ///< see EdgeLimits; these two grow from attempt to attempt

  // These start afresh with each attempt.
  InputMesh<Exec> input;
  WorkingMesh<Exec> mesh;
  const Point* origins =
      nullptr;  ///< where the schedule starts: the input's points, unless the target carries them off
  TargetTraits traits{};
  TargetData target;
  SurfaceData surface;
  Buffer<Exec, std::uint8_t> barred;  ///< by id; see Engine::bar_flips
  Arena arena;                        ///< owns the arrays of the target and the placements
  Report report;

  /// Of the input's topology or of the working mesh's, whose nodes are at these positions.
  const Index* twins(const Topology<Exec>& topology, const Positions& positions) {
    if (input.chart().faceted() && topology.twins.size() == 0)
      find_features(exec, topology, positions, options.feature_angle, true);
    return twin_sides(exec, topology);
  }

  [[nodiscard]] NoData missing_in(const FieldView& field) const { return {options.no_data, field.fill_value}; }

  /// The mesh that the result is compared with.
  [[nodiscard]] InputView baseline() const {
    InputView view = input.view();
    if (target.rest != nullptr) view.points = target.rest;
    return view;
  }
};

}  // namespace planish::detail
