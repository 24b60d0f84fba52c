// Runs the node move over a range of nodes of one colour, with the best instruction set that the processor has.
#pragma once

#include <string_view>
#include <vector>

#include "smoothing/move/scene.hpp"

namespace planish::detail {

using RangeMover = void(const Scene& scene, const Pass& pass, const NodeRange& range);

/// Moves these nodes of one colour by one kernel.
using Mover = void(const Scene& scene, const Pass& pass, Index* nodes, int count);
Mover move_direct_nodes;

struct InstructionSet {
  std::string_view name;
  RangeMover* move_range;
};

/// Those that this processor can run, the widest first. The last is "scalar".
const std::vector<InstructionSet>& instruction_sets();

}  // namespace planish::detail
