// The one set of rules for what gives a mesh its regions, line tags, pins and metric, and for which arrays are
// resampled. Every file format goes through it, and so do the mesh objects of Python and ParaView.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "io/elements.hpp"
#include "planish/io.hpp"

namespace planish::io {

/// An array of numbers from any source. Its values are converted only if they are asked for.
struct Candidate {
  std::string name;
  int components = 1;
  bool floating = false;
  std::function<std::vector<double>()> reals;
  std::function<std::vector<std::int64_t>()> integers;  ///< not called if the array is floating
};

struct Arrays {
  std::vector<Candidate> of_cells;  ///< of all cells, vertices and lines too
  std::vector<Candidate> of_points;
  /// The cell array that a format itself gives for the regions. It takes the place of the usual names.
  std::string own_regions{};
  /// Fields get their names and no values, for a caller that has its own arrays resampled where they are.
  bool names_only = false;
};

/// Adds the regions, line tags, pins, metric and fields to a mesh that has its points and cells. Returns the name of
/// the cell array that gave the tags, if one did. Throws ArgumentError if the options name no array that will do.
std::string select(Mesh& mesh, const Elements& elements, const Arrays& arrays, const ReadOptions& options);

/// A whole number as itself, any other as its bits: two values get one tag only if they are equal.
std::int64_t to_tag(double value);

bool is_carried(const std::string& name, const ReadOptions& options);

void pin(Mesh& mesh, std::size_t node);

}  // namespace planish::io
