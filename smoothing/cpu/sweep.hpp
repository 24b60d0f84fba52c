// Runs the node move over a range of nodes of one colour, with the best instruction set that the processor has.
#pragma once

#include <string_view>
#include <vector>

#include "smoothing/move/scene.hpp"

namespace planish::detail {

using RangeMover = void(const Scene& scene, const Pass& pass, const NodeRange& range);

struct InstructionSet {
  std::string_view name;
  RangeMover* move_range;
};

/// Those that this processor can run, the widest first. The last is "scalar".
const std::vector<InstructionSet>& instruction_sets();

}  // namespace planish::detail
