#include "apps/benchmark/subject.hpp"

#include <functional>
#include <string_view>
#include <utility>

namespace planish::benchmark {

Subject::Subject(Mesh mesh, bool calls_with_metric) : mesh_(std::move(mesh)), calls_with_metric_(calls_with_metric) {
  for (std::size_t node = 0; node < nodes(); ++node)
    dimension_ = mesh_.points[3 * node + 2] != mesh_.points[2] ? 3 : dimension_;
  input_.resize(dimension_ * nodes());
  for (std::size_t node = 0; node < nodes(); ++node)
    std::copy_n(&mesh_.points[3 * node], dimension_, &input_[dimension_ * node]);
  mesh_.fields.clear();
}

MeshView Subject::view(bool with_metric) {
  MeshView view = mesh_.view();
  view.points = points_.data();
  view.dimension = dimension_;
  if (!with_metric) view.metric = nullptr;
  return view;
}

MeshView Subject::fresh(bool with_metric) {
  points_ = input_;
  return view(with_metric);
}

void Subject::verify(const Report& report) {
  const Quality found = quality(view(false), {.backend = report.backend});
  // A metric would have to be resampled first, so under one, only that no cell is inverted is measured afresh.
  const bool as_reported = calls_with_metric_ || (found.min == report.after.min && found.mean == report.after.mean);
  const bool unharmed =
      found.inverted <= report.before.inverted && (report.before.inverted > 0 || report.after.min >= report.before.min);
  if (!as_reported || !unharmed) throw Error("the result is wrong: its least quality is " + std::to_string(found.min));
}

std::string digest_of(const std::vector<double>& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  return std::to_string(std::hash<std::string_view>{}(bytes) % 1'000'000'000'000U);
}

}  // namespace planish::benchmark
