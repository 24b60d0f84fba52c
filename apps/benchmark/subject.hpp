// The mesh under test, and what is checked of each result.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "planish/smooth.hpp"

namespace planish::benchmark {

/// Of their bits.
std::string digest_of(const std::vector<double>& values);

/// Holds x and y with no gaps, as a solver would, and z only if it varies.
class Subject {
 public:
  /// Unless `calls_with_metric`, only single sweeps are timed with the mesh's metric.
  Subject(Mesh mesh, bool calls_with_metric);

  [[nodiscard]] std::size_t nodes() const { return mesh_.node_count(); }
  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] bool has_metric() const { return !mesh_.metric.empty(); }

  /// Puts the input's points back, and returns a view of them.
  MeshView fresh(bool with_metric);
  MeshView fresh() { return fresh(calls_with_metric_); }
  /// Throws unless the points, measured afresh, are what the report says and no worse than the input's.
  void verify(const Report& report);
  [[nodiscard]] std::string digest() const { return digest_of(points_); }

 private:
  MeshView view(bool with_metric);

  Mesh mesh_;
  bool calls_with_metric_;
  int dimension_ = 2;
  std::vector<double> input_;
  std::vector<double> points_;
};

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace planish::benchmark
