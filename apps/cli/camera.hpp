// From where a picture looks at a mesh.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/cli/scene.hpp"
#include "mesh/space.hpp"

namespace planish::app {

/// A mesh at one moment.
struct Moment {
  const Mesh& mesh;  ///< for the number, the sizes and the order of its cells
  std::span<const double> points;
  std::span<const std::int32_t> connectivity;
  const std::vector<double>* quality = nullptr;
};

/// A parallel projection.
class Camera {
 public:
  /// For a mesh that is smoothed in two of its coordinates. Degrees of longitude are shortened to their length at the
  /// mean latitude.
  static std::optional<Camera> on_level_plane(const Mesh& mesh, const Options& options);
  static Camera on_tilted_plane(const Mesh& mesh);
  /// Along the axis that shows the most area.
  static Camera along_axis(const Mesh& mesh);
  /// Near that axis, but far enough off it to show three sides of a box.
  static Camera oblique(const Mesh& mesh);

  [[nodiscard]] Camera opposite() const;
  /// Turned to look straight at a cell, if it does not already.
  [[nodiscard]] Camera facing(const Moment& moment, std::size_t cell) const;

  [[nodiscard]] Scene scene(const Moment& moment) const;
  /// Towards the viewer.
  [[nodiscard]] detail::Vector3 direction() const { return axes_.normal; }

  /// For a camera that looks along an axis: the other two, such as "x and y".
  [[nodiscard]] std::string coordinates() const;
  /// Of a box in those coordinates.
  [[nodiscard]] Box box(const Box& in_plane) const;

 private:
  Camera(const detail::Axes& axes, bool has_depth) : axes_(axes), has_depth_(has_depth) {}

  [[nodiscard]] double unwrapped(double x) const;

  detail::Axes axes_;  ///< across, up, and towards the viewer
  bool has_depth_;
  double squeeze_ = 1;
  bool in_degrees_ = false;
  std::optional<double> west_;  ///< where the longitudes that are shown start, if not where those of the mesh do
};

/// 1 for a cell that faces the viewer, with either side, and 0 for one that is seen edge on.
double facing(const Scene& scene, std::size_t cell);

}  // namespace planish::app
