// Which of a file's arrays give the regions, the pins and the metric, and which are resampled.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "planish/io.hpp"

namespace planish::io {

/// An array of numbers in any format. Its values are converted only if they are asked for.
struct Candidate {
  std::string name;
  int components = 1;
  bool floating = false;
  std::function<std::vector<double>()> reals;
  std::function<std::vector<std::int64_t>()> tags;
};

/// A whole number as itself, any other as its bits: two values get one tag only if they are equal.
std::int64_t to_tag(double value);

/// The first of the usual region arrays, or null.
const Candidate* usual_regions(const std::vector<Candidate>& cell_arrays);

/// The array that `wanted` names; `usual` if it is empty; null for "none".
const Candidate* choose(const std::vector<Candidate>& arrays, const std::string& wanted, const Candidate* usual,
                        const char* kind, const std::string& file);

/// Adds the pins, the metric and the fields to a mesh.
void use_point_arrays(Mesh& mesh, const std::vector<Candidate>& arrays, const ReadOptions& options,
                      const std::string& file);

bool is_carried(const std::string& name, const ReadOptions& options);

void pin(Mesh& mesh, std::size_t node);

}  // namespace planish::io
