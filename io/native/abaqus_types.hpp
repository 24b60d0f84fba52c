// What the name of an Abaqus element type says about its shape.
#pragma once

#include <string_view>

#include "io/native/builder.hpp"

namespace planish::io {

struct AbaqusType {
  enum class Family { other, line, plane, shell, solid };

  Family family = Family::other;  ///< springs, masses, connectors, and cohesive and infinite elements are others
  Shape shape{};                  ///< of a line, a plane or a shell; its size is 0 if it is of a higher order
};

AbaqusType abaqus_type(std::string_view name);

}  // namespace planish::io
