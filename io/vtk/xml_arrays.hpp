// Checking and unpacking the arrays of a VTK XML file.
#pragma once

#include <functional>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "io/reading.hpp"
#include "io/vtk/payload.hpp"
#include "io/vtk/screen.hpp"
#include "io/vtk/values.hpp"

namespace planish::io {

/// A piece of a file as it is written again.
struct XmlOutput {
  std::string elements;
  std::vector<Values> parsed;
  std::size_t named_arrays = 0;  ///< those that are not the mesh itself
};

/// A whole file around the elements of a dataset.
std::string enclose(std::string_view type, const XmlOutput& out);

/// The parsed markup of a file, and its appended data, which is not XML.
class XmlArrays {
 public:
  XmlArrays(const InputFile& file, Reading& reading);

  [[nodiscard]] pugi::xml_node root() const { return document_.child("VTKFile"); }
  [[noreturn]] void fail(pugi::xml_node place, std::string_view cause) const;

  /// The numbers in an attribute, which must have exactly `count`.
  [[nodiscard]] std::vector<double> numbers(pugi::xml_node node, const char* attribute, std::size_t count) const;
  /// An attribute that counts something; `absent` if there is none.
  [[nodiscard]] std::size_t count(pugi::xml_node node, const char* attribute, std::size_t absent = 0) const;

  /// Copies an array under this name, with these further attributes, and returns its number of tuples. That must be
  /// `tuples`, if it is given.
  std::size_t copy(pugi::xml_node array, const std::string& name, std::optional<std::size_t> tuples, XmlOutput& out,
                   const std::string& attributes = {});

 private:
  using Check = std::function<void(std::size_t count)>;

  void parse();
  void read_format();
  // `check` is given the number of values.
  [[nodiscard]] Values text_values(pugi::xml_node array, const ValueType& type, const Check& check) const;
  Values binary_values(pugi::xml_node array, const ValueType& type, const Check& check);

  const InputFile& file_;
  Reading& reading_;
  pugi::xml_document document_;
  std::string_view appended_;
  std::size_t appended_used_ = 0;
  bool appended_base64_ = false;
  PayloadFormat format_;
};

}  // namespace planish::io
