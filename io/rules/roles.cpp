#include "io/rules/roles.hpp"

#include <cmath>

namespace planish::io {
namespace {

// As `loose_name` gives them. The roles are among them.
constexpr std::string_view id_names[] = {
    "globalids", "pedigreeids", "processids", "globalid",       "globalnodeid", "globalnodeids", "nodeid",
    "nodeids",   "pointid",     "pointids",   "pedigreenodeid", "id",           "ids",           "vtkoriginalpointids"};
constexpr std::string_view direction_names[] = {"normals", "tangents", "normal", "tangent"};

/// Allows for vectors that were printed with three decimals.
constexpr double unit_tolerance = 2e-3;

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, loose_name(name)) != 0;
}

double length_of(std::span<const double> v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

}  // namespace

bool holds_ids(const Candidate& array) {
  return is_among(id_names, array.role) || (is_among(id_names, array.name) && holds_whole_numbers(array));
}

bool holds_directions(std::string_view name, std::string_view role) {
  return is_among(direction_names, name) || is_among(direction_names, role);
}

void keep_unit_length(std::span<double> vectors, std::span<const double> before) {
  if (vectors.size() != before.size() || vectors.size() % 3 != 0) return;
  for (std::size_t at = 0; at < before.size(); at += 3) {
    // A node that is in no cell has zeros or NaN.
    const double length = length_of(before.subspan(at));
    if (length != 0 && std::abs(length - 1) > unit_tolerance) return;
  }
  for (std::size_t at = 0; at < before.size(); at += 3) {
    const std::span<double> now = vectors.subspan(at, 3);
    if (std::ranges::equal(now, before.subspan(at, 3))) continue;
    const double length = length_of(now);
    for (std::size_t k = 0; k < 3; ++k) now[k] = length > 0 ? now[k] / length : before[at + k];
  }
}

}  // namespace planish::io
