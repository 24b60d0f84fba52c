#include "smoothing/combinations.hpp"

#include "mesh/arguments.hpp"

namespace planish::detail {
namespace {

struct Refusal {
  const char* subject;

  void operator()(bool given, const char* what) const {
    need(!given, std::string(subject) + " cannot be combined with " + what);
  }
};

void check_reference_combination(const MeshView& mesh, const Options& options) {
  need(mesh.reference != mesh.points,
       "the reference is the array of points itself; it must be a copy that stays at rest");
  const Refusal refuse{"a reference"};
  refuse(mesh.metric != nullptr, "a metric");
  refuse(mesh.adapt.values != nullptr, "adapting to a field");
  refuse(options.lonlat, "longitudes and latitudes");
  refuse(options.max_move > 0, "a limit on moves");
  refuse(options.only_below > 0, "moving only the nodes of poor cells");
  refuse(options.flip, "flips, since a flipped cell has no resting self");
  refuse(options.method != Method::optimize, "another method than optimize");
}

/// What needs cells that are straight triangles and quads.
void check_plain_cells(const Refusal& refuse, const MeshView& mesh, const Options& options) {
  refuse(mesh.metric != nullptr, "a metric");
  refuse(mesh.adapt.values != nullptr, "adapting to a field");
  refuse(mesh.reference != nullptr, "a reference");
  refuse(options.flip, "flips");
}

void check_second_order_combination(const MeshView& mesh, const Options& options) {
  const Refusal refuse{"cells of second order"};
  check_plain_cells(refuse, mesh, options);
  refuse(options.boundary == Boundary::slide, "sliding boundaries");
  refuse(options.lonlat, "longitudes and latitudes");
}

void check_orthogonal_combination(const MeshView& mesh, const Options& options) {
  const Refusal refuse{options.target == Target::orthogonal ? "the target orthogonal"
                                                            : "the target orthogonal, which auto means for this mesh,"};
  refuse(mesh.order == 2, "cells of second order");
  refuse(options.flip, "flips");
  refuse(options.only_below > 0, "moving only the nodes of poor cells; it leaves orthogonal parts alone by itself");
  refuse(options.method != Method::optimize, "another method than optimize");
}

void check_limit_combination(const MeshView& mesh) {
  const Refusal refuse{"a limit on a field's change"};
  refuse(mesh.order == 2, "cells of second order");
  refuse(mesh.reference != nullptr, "a reference, under which fields travel with their nodes");
}

}  // namespace

Target aimed_target(const MeshView& mesh, const Options& options) {
  if (mesh.reference != nullptr) return Target::reference;
  if (has_metric(mesh)) return Target::metric;
  return options.target == Target::automatic && mesh.orthogonal ? Target::orthogonal : options.target;
}

void check_combination(const MeshView& mesh, const Options& options) {
  if (mesh.order == 2) check_second_order_combination(mesh, options);
  if (mesh.reference != nullptr) check_reference_combination(mesh, options);
  if (aimed_target(mesh, options) == Target::orthogonal && (options.sweeps > 0 || options.flip))
    check_orthogonal_combination(mesh, options);
  if (has_limits(mesh)) check_limit_combination(mesh);
  need(mesh.adapt.values == nullptr || (!options.fit_metric && options.metric_scale == 1),
       "adapting to a field cannot be combined with a scale: its metric is always fitted to the cell count");
  need(mesh.metric == nullptr || mesh.adapt.values == nullptr, "give a metric or a field to adapt to, not both");
  need(mesh.adapt.values == nullptr || !options.lonlat,
       "adapting to a field cannot be combined with longitudes and latitudes", Code::metric_with_lonlat);
  need(mesh.metric == nullptr || mesh.metric_components == 1 || !options.lonlat,
       "a metric of tensors cannot be combined with longitudes and latitudes; give edge lengths in metres",
       Code::metric_with_lonlat);
  need(mesh.metric != nullptr || (!options.fit_metric && options.metric_scale == 1), "there is no metric to scale",
       Code::metric_missing);
  if (options.flip) check_flip_arguments(mesh);
  need(mesh.memory != Memory::device || options.backend != Backend::cpu,
       "the arrays are on a GPU, but the back end is cpu");
}

void check_polygon_combination(const MeshView& mesh, const Options& options) {
  check_plain_cells({"polygons"}, mesh, options);
}

void check_tilted_combination(const MeshView& mesh) {
  Refusal{"a tilted plane"}(mesh.metric != nullptr && (mesh.metric_components == 3 || mesh.metric_components == 4),
                            "a metric of 3 or 4 components, which has no axes there; give 1, 6 or 9");
}

void check_surface_combination(const MeshView& mesh) {
  const auto refuse = [](bool given, const char* what) {
    if (given)
      throw MeshError(Code::not_flat,
                      std::string("the mesh is a curved surface, which cannot be combined with ") + what);
  };
  refuse(mesh.metric != nullptr && mesh.metric_components != 1, "a metric of tensors; give edge lengths");
  refuse(mesh.adapt.values != nullptr, "adapting to a field");
  refuse(mesh.reference != nullptr, "a reference");
}

}  // namespace planish::detail
