// What a netCDF file declares in its root group.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace planish::io {

struct NetcdfDimension {
  std::string name;
  std::size_t length = 0;

  bool operator==(const NetcdfDimension&) const = default;
};

struct NetcdfAttribute {
  std::string name;
  std::string text;  ///< of a number, the first one in digits
};

struct NetcdfVariable {
  enum class Type { other, integer, float32, float64 };

  std::string name;
  Type type = Type::other;
  double default_fill = 0;  ///< the library's, for the type
  std::vector<NetcdfDimension> dimensions;
  std::vector<NetcdfAttribute> attributes;

  [[nodiscard]] bool is_floating() const { return type == Type::float32 || type == Type::float64; }
  /// Of an attribute. Empty if there is none.
  [[nodiscard]] std::string text(std::string_view attribute) const;
  [[nodiscard]] std::optional<double> number(std::string_view attribute) const;
  [[nodiscard]] bool has(std::string_view attribute) const { return !text(attribute).empty(); }
  /// What stands where no value was written.
  [[nodiscard]] double fill() const { return number("_FillValue").value_or(default_fill); }
  [[nodiscard]] bool is_packed() const {
    return number("scale_factor").value_or(1) != 1 || number("add_offset").value_or(0) != 0;
  }
};

struct NetcdfHeader {
  std::vector<NetcdfDimension> dimensions;
  std::vector<NetcdfVariable> variables;
  std::vector<std::string> groups;
};

}  // namespace planish::io
