// The boundary between the schedule, which decides, and a back end, which holds the mesh and does the work.
#pragma once

#include <memory>
#include <string_view>

#include "mesh/survey.hpp"
#include "planish/smooth.hpp"
#include "smoothing/move/scene.hpp"

namespace planish::detail {

/// How the work is scheduled, for tests and the benchmark. The first two never change a result.
struct Tuning {
  int block_size = 0;                  ///< threads in a CUDA block of the sweep; 0 for the default
  std::string_view instruction_set{};  ///< empty for the widest
  int color_splits = 1;                ///< cuts each colour into this many
};

struct Layout {
  Index cells = 0;
  Index free_nodes = 0;
  int colors = 0;
  bool plain = false;  ///< only triangles, and no constraint but fixed nodes
};

struct Summary {
  Quality quality;
  Survey survey;
};

enum class Moment { before, after };

class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual Layout layout() const = 0;
  [[nodiscard]] virtual double transfer_seconds() const = 0;

  /// Reads the caller's points again, for when they have changed since the engine was made.
  virtual void read_points() = 0;
  /// Starts from the caller's points and metric. Returns the cells that the metric asks for over those there are.
  virtual double load() = 0;

  virtual Survey survey() = 0;
  virtual Summary summarize(Moment moment) = 0;
  /// The quality below which this share of the cells lie, counting those with no free node as ideal.
  virtual double quality_at(double share) = 0;

  virtual void set_all_awake(bool awake) = 0;
  /// Wakes the nodes of the cells whose quality is `level` or less.
  virtual void wake_below(double level) = 0;
  virtual void sweep(const Pass& pass, int sweeps) = 0;

  /// Remembers the positions, which are the input's at first, or goes back to them.
  virtual void keep() = 0;
  virtual void revert() = 0;
  /// Interpolates the input's metric at every node's position.
  virtual void resample_metric() = 0;

  virtual Stretching count_stretched() = 0;
  /// Holds the nodes that are still at their input positions, until adopt_reference. Not for the plain kernels.
  virtual void hold_unmoved() = 0;
  /// Takes the present cells, less their noise, as the target of Kernel::reference.
  virtual void adopt_reference() = 0;

  /// Rounds the positions to those that the caller will get.
  virtual void settle() = 0;
  virtual void snapshot(double* points, double* quality) = 0;
  /// Writes points, fields, qualities and colours to the caller's arrays. Follows summarize(Moment::after).
  virtual void store() = 0;
  /// Writes the cell qualities of summarize(Moment::after) alone.
  virtual void store_quality() = 0;
};

/// These check the mesh, then order and colour it.
std::unique_ptr<Engine> make_cpu_engine(const MeshView& mesh, const Options& options, const Tuning& tuning);
std::unique_ptr<Engine> make_cuda_engine(const MeshView& mesh, const Options& options, const Tuning& tuning);

}  // namespace planish::detail
