// VTK's readers crash on some damaged files and silently misread others, so they never see a user's bytes. A screen
// checks every count against the data, and writes the file again in the plain form that those readers handle well.
// What needs the decoded arrays (indices, cell types, finiteness) is checked after reading.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/reading.hpp"
#include "io/text.hpp"

namespace planish::io {

enum class Dataset { unstructured, polydata, structured, rectilinear, image };

/// The names of arrays by their roles, such as "Normals".
using Roles = std::map<std::string, std::string>;

/// An array of an XML file, whose size has been accepted.
struct Values {
  std::size_t bytes = 0;
  std::function<void(char* to)> unpack;  ///< in this machine's order. Throws FileError
};

/// One dataset, safe to read.
struct Screened {
  Dataset dataset{};
  std::string bytes;
  /// XML's arrays. VTK's own parsers take one thread; they read -inf as inf, overrun arrays of strings and bits, and
  /// take base64 that is cut short for whole.
  std::vector<Values> parsed{};
  bool open_ended = false;  ///< the text ends in a digit of a coordinate or of a cell
  /// XML's. VTK's reader is not told, since it takes ids of some types for an error and may not know a role.
  Roles point_roles{};
  Roles cell_roles{};
  /// Where a legacy image lies, which older readers cannot be told.
  std::optional<std::array<int, 6>> extent{};
  std::optional<std::array<double, 9>> direction{};
};

struct XmlContents {
  std::vector<Screened> pieces;                   ///< each a file of its own
  std::vector<std::filesystem::path> references;  ///< the pieces of a parallel file
  std::optional<Screened> field_data;             ///< of a parallel file, on an image that stands for nothing
  std::string dropped;                            ///< what the output will lack, if anything
};

/// The attribute that tells the reader how long the connectivity of an offsets array is.
inline constexpr const char* connectivity_length = "ConnectivityLength";

/// The attribute that gives the index of an array's values in `Screened::parsed`.
inline constexpr const char* parsed_index = "ParsedIndex";

inline std::string damaged_array(std::string_view name) {
  return cat("the data of the array ", quote(name), " is damaged");
}

class XmlArrays;
/// The result refers to `xml` and its file.
XmlContents screen_xml(XmlArrays& xml, const InputFile& file);

/// Writes a legacy file again: in binary, or in text that loses no digits.
Screened screen_legacy(const InputFile& file, Threads& threads, bool to_text = false);

/// Whether VTK could read an array of this name back from a legacy file.
bool fits_legacy(const std::string& name);

struct GridSize {
  std::size_t points = 1;
  std::size_t cells = 1;
};

/// The size of a structured grid. Refuses one that is 3D, or far larger than its file.
GridSize grid_size(const std::int64_t (&dimensions)[3], const InputFile& file);

}  // namespace planish::io
