// Seeded random meshes and options.
#pragma once

#include "tests/support/meshes.hpp"

namespace planish::test {

struct Case {
  Mesh mesh;
  Options options;
};

Case random_case(unsigned seed);
/// The same with flips, and with what they must respect: regions, labels, lines, either winding and a cell field.
Case random_case_with_flips(unsigned seed);

}  // namespace planish::test
