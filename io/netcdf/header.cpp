#include "io/netcdf/header.hpp"

#include "io/text.hpp"

namespace planish::io {

std::string NetcdfVariable::text(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &NetcdfAttribute::name);
  return found == attributes.end() ? std::string() : std::string(trim(found->text));
}

std::optional<double> NetcdfVariable::number(std::string_view attribute) const {
  const std::string digits = text(attribute);
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) return std::nullopt;
  return value;
}

}  // namespace planish::io
