#include "io/native/abaqus_types.hpp"

namespace planish::io {

AbaqusType abaqus_type(std::string_view name) {
  using enum AbaqusType::Family;
  // The digit after one of these stems, or 0. It counts the nodes, but for beams and the like gives the order.
  const auto digit_after = [&](std::initializer_list<std::string_view> stems) {
    for (const std::string_view stem : stems) {
      if (begins(name, stem) && name.size() > stem.size() && is_digit(name[stem.size()]))
        return name[stem.size()] - '0';
    }
    return 0;
  };
  const auto face = [](std::size_t nodes) {
    return nodes == 3 || nodes == 4 ? Shape{nodes} : nodes == 6 || nodes >= 8 ? Shape{nodes, 2} : Shape{};
  };
  if (const int nodes = digit_after(
          {"CPS", "CPE", "CPEG", "CAX", "CGAX", "DC2D", "DCC2D", "DCAX", "DCCAX", "AC2D", "ACAX", "EMC2D", "WARP2D"});
      nodes > 2) {
    return {plane, face(nodes)};
  }
  if (const int nodes = digit_after({"S", "STRI", "DS", "M3D", "SFM3D", "R3D"}); nodes > 2) return {shell, face(nodes)};
  if (const int nodes = digit_after({"T2D", "T3D", "R2D", "RB2D", "RB3D", "RAX", "DC1D", "AC1D"})) {
    return {line, nodes == 3 ? line3_in_a_row : Shape{2}};
  }
  if (const int order = digit_after({"B2", "B3", "PIPE2", "PIPE3", "SAX", "DSAX", "MAX", "MGAX"})) {
    return {line, order == 2 ? line3_in_a_row : Shape{2}};  // a cubic beam has two nodes
  }
  const bool is_solid =
      digit_after({"C3D", "DC3D", "DCC3D", "AC3D", "EC3D", "EMC3D", "FC3D", "Q3D", "SC", "CSS", "CCL"}) != 0;
  return {is_solid ? solid : other};
}

}  // namespace planish::io
