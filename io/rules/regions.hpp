// Which cell array gives the regions and the tags of lines.
#pragma once

#include "io/compare.hpp"
#include "io/rules/arrays.hpp"

namespace planish::io {

/// `wanted` is `ReadOptions::regions`. Returns the name of the array that gave the lines' tags, if one did.
std::string use_regions(Mesh& mesh, const Elements& elements, const Arrays& arrays, const std::string& wanted);

/// The arrays that have one of the usual names, in order of preference.
std::vector<const Candidate*> region_choices(const Elements& elements, const Arrays& arrays);

/// Of an array with one component.
std::vector<std::int64_t> face_tags(const Candidate& array, const Elements& elements);
/// Whether most cells have a value of their own.
bool numbers_cells(const std::vector<std::int64_t>& tags);
bool has_region_name(const Candidate& array);
/// Whether the array says nothing about the model.
bool is_bookkeeping(std::string_view name);

}  // namespace planish::io
