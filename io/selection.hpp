// The one set of rules for what gives a mesh its regions, line tags, pins and metric, and for which arrays are
// resampled. Every file format goes through it, and so do the mesh objects of Python and ParaView.
#pragma once

#include <string>

#include "io/rules/arrays.hpp"
#include "planish/io.hpp"

namespace planish::io {

/// Adds the regions, line tags, pins, metric, fields and labels to a mesh that has its points and cells. Returns the
/// name of the cell array that gave the tags, if one did. Throws ArgumentError if the options name no array that will
/// do.
std::string select(Mesh& mesh, const Elements& elements, const Arrays& arrays, const ReadOptions& options);

bool is_carried(const std::string& name, const ReadOptions& options);

}  // namespace planish::io
