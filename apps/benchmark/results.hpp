// Measurements as named rows of figures, printed as a table or as JSON.
#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace planish::benchmark {

struct Row {
  using Value = std::variant<double, std::string>;
  std::string name;
  std::vector<std::pair<std::string, Value>> figures;
};

}  // namespace planish::benchmark
