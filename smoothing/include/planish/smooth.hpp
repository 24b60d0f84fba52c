// Smoothing and measuring. Separate calls, and separate Smoothers, are safe from separate threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "planish/error.hpp"
#include "planish/mesh.hpp"

namespace planish {

enum class Backend { automatic, cpu, cuda };
enum class Method { optimize, laplacian, midpoint };
/// `metric` and `reference` appear in reports, for a mesh that has one; they cannot be asked for.
enum class Target { automatic, shape, input, metric, reference, orthogonal };
enum class Boundary { fixed, slide };
/// `work_limit`: the worst cell was still gaining when its share of the work, which `tolerance` sets, was spent.
enum class Stop { converged, sweep_limit, cancelled, work_limit };

/// The word for a value on the command line and in reports: "auto", "cuda", "sweep_limit" and so on.
std::string_view name(Backend value);
std::string_view name(Method value);
std::string_view name(Target value);
std::string_view name(Boundary value);
std::string_view name(Stop value);

/// The reverse of `name`, for Backend, Method, Target and Boundary. Throws ArgumentError.
template <class Choice>
Choice parse(std::string_view word);

struct Progress {
  int sweep = 0;        ///< sweeps done
  double fraction = 0;  ///< an estimate of the work done, which never falls
  /// Copies out the current points and cell qualities, laid out like the mesh's own and in the same kind of
  /// memory. In a plane parallel to two axes, only those two coordinates are written. Either pointer may be null.
  std::function<void(double* points, double* quality)> snapshot{};
  /// With Options::flip, copies out the current cells, as into MeshView::new_connectivity.
  std::function<void(void* connectivity)> snapshot_cells{};
};

struct Options {
  Backend backend = Backend::automatic;
  int threads = 0;  ///< 0 takes all cores
  int device = 0;   ///< ignored for device arrays, which are smoothed where they are

  Method method = Method::optimize;
  Target target = Target::automatic;  ///< ignored with a metric or a reference; `shape` lets adapting move layers
  double metric_scale = 1;            ///< multiplies the edge lengths that the metric asks for
  bool fit_metric = false;            ///< scale the metric to the mesh's cell count instead

  Boundary boundary = Boundary::fixed;
  double corner_angle = 30;  ///< a boundary that turns by more degrees than this has a corner
  double max_move = 0;       ///< in units of the node's mean input edge length; 0 sets no limit
  bool lonlat = false;       ///< coordinates are degrees; measure shape on the sphere
  bool z_as_field = false;   ///< z is a height over the xy plane, and is resampled

  int sweeps = 10000;       ///< a cap
  double tolerance = 1e-3;  ///< a phase ends when its relative gain falls below this; 0 runs to the cap

  /// Called every `every` sweeps on the calling thread. Return false to stop with the mesh as it then is.
  /// An exception passes through to the caller, whose arrays then stay untouched.
  std::function<bool(const Progress&)> on_progress{};
  int every = 10;

  double only_below = 0;  ///< move only the nodes round cells under this quality; 0 sets no limit
  /// A field value that stands for missing data. NaN takes the usual ones: -99999, -9999, and 1e30 or more in size.
  double no_data = std::numeric_limits<double>::quiet_NaN();
  bool fit_far_metric = false;  ///< as `fit_metric`, but only if the metric asks for under half or over twice the cells
  bool assess = false;          ///< also measure what a solver feels, and what changed

  bool flip = false;  ///< also flip edges between triangles

  double feature_angle = 30;   ///< an edge of a curved surface that is sharper by more degrees acts as a boundary
  double max_deviation = 0.1;  ///< from a curved surface, in units of the lesser of the local and the mean edge length
};

/// Throws ArgumentError if an option is out of range.
void validate(const Options& options);

/// Cell quality is 1 for an ideal cell, 0 for a flat one and negative when inverted.
struct Quality {
  double min = 0;    ///< over all cells
  double worst = 0;  ///< over the cells that have a free node; 1 if there is none
  double p1 = 0;     ///< the first percentile
  double mean = 0;
  std::size_t inverted = 0;
  double min_angle = 0;  ///< in degrees
  double max_angle = 0;

  std::array<std::size_t, 20> histogram{};     ///< equal bins from 0 to 1; inverted cells count in the first
  std::int64_t min_cell = 0;                   ///< the cell that has `min`, by its id if the mesh has ids
  std::array<double, 3> min_location{};        ///< that cell's centre
  std::vector<std::int64_t> inverted_cells{};  ///< the first ten, likewise

  // With Options::assess; otherwise 0.
  double min_edge = 0;
  double max_area_ratio = 0;         ///< of two cells that share an edge
  double max_non_orthogonality = 0;  ///< in degrees, between an edge's normal and the line that joins the centroids
  int max_valence = 0;               ///< the most cells at a node
  double target_worst = 0;           ///< as `worst` and `mean`, but of each cell against its own target
  double target_mean = 0;
  std::int64_t target_min_cell = 0;  ///< the cell that is farthest from its target
  std::array<double, 3> target_min_location{};

  std::vector<Diagnostic> diagnostics{};  ///< what `quality` noticed; smoothing puts them in the Report instead

  std::size_t left_out = 0;  ///< cells that are valid but have no quality: it is NaN, and they are in no figure
  bool surface = false;      ///< the mesh is a curved surface

  // For Target::orthogonal or MeshView::orthogonal; otherwise NaN. They are of |cos| between each inner edge and the
  // line that joins its cells' circumcentres.
  double max_cosine = std::numeric_limits<double>::quiet_NaN();
  double mean_cosine = std::numeric_limits<double>::quiet_NaN();
  std::size_t skewed_edges = 0;  ///< those where it is over 0.02

  /// With Options::assess and a bed; otherwise NaN. The least of an edge's length over sqrt(g depth), in seconds if
  /// lengths are metres or degrees. Infinite if all nodes are dry.
  double min_time_step = std::numeric_limits<double>::quiet_NaN();
};

/// What smoothing did to the mesh, or how the result differs from a reference. Measured with Options::assess.
struct Change {
  double move = 0;          ///< the largest, in units of the node's mean input edge length
  double size = 1;          ///< the factor by which the local cell size changed, at the 99th percentile of the nodes
  double layer_height = 0;  ///< the largest factor by which a kept layer's height at a wall changed; 0 if there is none
  std::size_t flips = 0;    ///< the edges that the input lacks; counted without Options::assess too
  std::vector<double> fields;  ///< for each field in turn, the relative change of its integral
  double deviation = 0;  ///< the greatest distance from a curved input surface, in the units of Options::max_deviation

  // With a bed; otherwise 0. Water stands up to the datum.
  double depth = 0;         ///< the greatest change of the bed at an input node
  double volume = 0;        ///< the relative change of the water's
  std::size_t wet_dry = 0;  ///< the nodes that were wet and are dry, or the reverse
};

struct Seconds {
  double transfer = 0;  ///< between host and device
  double setup = 0;     ///< validation, ordering, adjacency and colouring
  double smooth = 0;    ///< sweeps, statistics and resampling
};

struct Report {
  std::size_t nodes = 0;
  std::size_t cells = 0;
  std::size_t free_nodes = 0;
  int colors = 0;
  Backend backend = Backend::cpu;  ///< what ran: never `automatic`
  Method method = Method::optimize;
  Target target = Target::shape;  ///< what was aimed at: never `automatic`
  int sweeps = 0;
  Stop stop = Stop::converged;
  Quality before;
  Quality after;
  Seconds seconds;
  std::vector<std::string> warnings;  ///< the messages of `diagnostics`
  std::vector<Diagnostic> diagnostics{};
  Change change{};
};

/// Smooths the mesh in place. Cells that stay inverted are a result, not an error: see `after.inverted`.
Report smooth(const MeshView& mesh, const Options& options = {});
Report smooth(Mesh& mesh, const Options& options = {});

/// Measures the mesh and moves nothing. Of the view's outputs, only `quality` and `target_quality` are written.
Quality quality(const MeshView& mesh, const Options& options = {});
Quality quality(Mesh& mesh, const Options& options = {});

/// Keeps adjacency, colours and device buffers for a mesh whose points change between calls.
class Smoother {
 public:
  /// Reads the cells, regions, labels, pins and lines now. The view's other arrays must outlive their use.
  explicit Smoother(const MeshView& mesh, const Options& options = {});
  Smoother(Smoother&& other) noexcept;
  Smoother& operator=(Smoother&& other) noexcept;
  ~Smoother();

  /// Smooths whatever the view's points, metric, reference and fields hold now, and adapts to the field as it is now.
  /// Cells keep the winding found at first. With Options::flip, they are those that the last call left.
  Report smooth();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Device {
  int index = 0;
  std::string name;
  std::size_t memory = 0;  ///< in bytes
  int major = 0;           ///< compute capability
  int minor = 0;
};

struct Hardware {
  int threads = 0;
  std::string simd;  ///< the instruction set that CPU sweeps use
  std::vector<Device> devices;
  std::string no_device_reason;  ///< why `devices` is empty
};

Hardware hardware();

/// Starts a GPU ahead of use, after which `Backend::automatic` takes it for smaller meshes too.
/// Throws DeviceError if it cannot run a kernel, so it also serves as a health check.
void start_device(int device = 0);

std::string_view version();

}  // namespace planish
