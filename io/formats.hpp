// The formats: their names, their extensions, and how each is recognised.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/reading.hpp"
#include "io/source.hpp"

namespace planish::io {

// Recognition and the readers must split these formats into words alike.
inline constexpr Syntax adcirc_syntax{.comments = "!#=", .separators = ",", .by_line = true};
inline constexpr Syntax freefem_syntax{.by_line = true};
inline constexpr Syntax su2_syntax{.comments = "%#", .separators = "=", .by_line = true};
inline constexpr Syntax triangle_syntax{.comments = "#", .separators = ",", .by_line = true};

inline bool is_hdf5(std::string_view bytes) { return bytes.starts_with("\x89HDF"); }
/// In one of its classic forms.
inline bool is_netcdf(std::string_view bytes) { return bytes.starts_with("CDF") && bytes.size() > 3 && bytes[3] <= 5; }
/// Whether a netCDF file has the words of UGRID. Only the library can tell for sure.
bool mentions_ugrid(std::string_view bytes);

bool is_binary_medit(std::string_view bytes);
/// Its title is a Fortran record of 80 bytes, in either byte order.
bool is_selafin(std::string_view bytes);

/// The header of a binary STL file may start as a text file does, so only the length can tell.
bool is_binary_stl(std::string_view bytes);
inline constexpr std::size_t stl_title_bytes = 80;
inline constexpr std::size_t stl_facet_bytes = 50;

/// Where "OFF" stands in a word that is that format's keyword, or npos.
std::size_t find_off_keyword(std::string_view word);

/// Whether an early line starts with one of these, in any letter case.
bool has_line(std::string_view bytes, std::initializer_list<std::string_view> starts);

/// Text formats show what they are within this, even after a long comment.
inline constexpr std::size_t recognised_bytes = std::size_t{1} << 16U;

/// From the content; the extension settles only what that leaves open. Throws FileError.
Format recognise(const InputFile& file);

/// Reads a file that is already in memory.
Mesh read_file(InputFile file, Format format, Reading& reading);

std::string_view format_name(Format format);

/// The extension with its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// The path with another extension, in capitals if its own is.
std::filesystem::path sibling(std::filesystem::path path, std::string extension);

bool is_extension_of(Format format, std::string_view extension);

/// The path's own extension if it suits the format, else the format's usual one.
std::string usual_extension(Format format, const std::filesystem::path& path);

}  // namespace planish::io
