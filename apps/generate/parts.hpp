// The parts of the sources and the docs that are written from the table of options.
#pragma once

#include <string>
#include <vector>

namespace planish::app {

/// The lines of a file between one with "begin generated NAME" and the next with "end generated".
struct GeneratedPart {
  std::string file;  ///< from the project's root
  std::string name;
  std::string text;
};

std::vector<GeneratedPart> generated_parts();

}  // namespace planish::app
