// The named arrays and sets of a mesh from any source, as the rules in this folder see them.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "io/elements.hpp"

namespace planish::io {

/// An array of numbers. Its values are converted only if they are asked for.
struct Candidate {
  std::string name;
  int components = 1;
  bool floating = false;
  std::function<std::vector<double>()> reals;
  std::function<std::vector<std::int64_t>()> integers;           ///< not called if the array is floating
  std::string role{};                                            ///< as VTK XML calls it, such as "GlobalIds"
  double fill_value = std::numeric_limits<double>::quiet_NaN();  ///< these two as in a Field
  FieldKind kind = FieldKind::quantity;
};

/// A marker, physical group, node string or set. Several may have one name.
struct NamedSet {
  std::string name;
  std::function<std::vector<std::int32_t>()> nodes;
};

struct PieceNotes;

struct Arrays {
  std::vector<Candidate> of_cells;  ///< of all cells, vertices and lines too
  std::vector<Candidate> of_points;
  /// The cell array that a format itself gives for the regions. It comes before the usual names.
  std::string own_regions{};
  /// Fields get their names and no values, for a caller that has its own arrays resampled where they are.
  bool names_only = false;
  std::vector<NamedSet> sets{};
  std::vector<Candidate> words_of_cells{};  ///< arrays of strings, as a number for each
  bool typeless = false;                    ///< the format writes whole numbers as it does reals
  bool for_flips = true;                    ///< false leaves out the labels and the cell fields that arrays would give
  PieceNotes* piece = nullptr;  ///< gets filled in, if the mesh is one piece of many and the others are at hand
};

/// Null if there is none.
const Candidate* find_array(const std::vector<Candidate>& arrays, std::string_view name);
const Candidate* find_scalar(const std::vector<Candidate>& arrays, std::string_view name);

/// These throw ArgumentError. `kind` is "point" or "cell".
const Candidate& require_array(const std::vector<Candidate>& arrays, const std::string& name, const char* kind);
const Candidate& require_scalar(const std::vector<Candidate>& arrays, const std::string& name, const char* kind);

/// A name in lower case and without blanks, hyphens and underscores, in which tools differ.
std::string loose_name(std::string_view name);

bool is_whole(double value);
/// NaN counts as one.
bool holds_whole_numbers(const Candidate& array);

/// A whole number as itself, any other as its bits: two values get one tag only if they are equal.
std::int64_t to_tag(double value);
std::vector<std::int64_t> tags_of(const Candidate& array);
std::vector<std::int64_t> tags_by_element(const Candidate& array, const Elements& elements);

}  // namespace planish::io
