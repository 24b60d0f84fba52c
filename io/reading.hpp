// What every reader is given.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "io/pieces.hpp"
#include "mesh/warn.hpp"
#include "planish/io.hpp"

namespace planish::io {

using detail::warn;

struct PieceNotes;

/// One call of `read`: its options, and how much of `max_bytes` it has used.
class Reading {
 public:
  explicit Reading(const ReadOptions& read_options) : options(read_options), threads(options.threads) {}

  const ReadOptions& options;
  mutable Threads threads;
  PieceNotes* piece = nullptr;  ///< as in Arrays. Such a file may have no cells

  /// Counts bytes that are about to be allocated. Throws TooLargeError.
  void spend(std::size_t bytes, const std::string& file);

 private:
  std::size_t spent_ = 0;
};

/// A file in memory.
struct InputFile {
  std::filesystem::path path;
  std::string bytes;

  [[nodiscard]] std::string name() const { return path.string(); }
  [[nodiscard]] bool ends_with_line_end() const { return bytes.ends_with('\n') || bytes.ends_with('\r'); }
  [[noreturn]] void fail(std::string_view cause) const;
  /// Runs work whose errors do not name this file, such as reading another that it needs. They become FileErrors
  /// that do.
  void blame(const std::function<void()>& work) const;
};

InputFile load_file(const std::filesystem::path& path, const Reading& reading);

/// Loads a file that another one needs, unless the options forbid that.
InputFile load_reference(const std::filesystem::path& path, const InputFile& from, const Reading& reading);

/// Why a mesh of this size is refused, or nothing.
std::string beyond_limits(std::size_t nodes, std::size_t cells);

/// VTK takes time in the square of a dataset's arrays. With this many it is under a second.
inline constexpr std::size_t max_vtk_arrays = 2048;
std::string too_many_arrays();

/// The warning for text that ends in a digit of a coordinate or of a cell, since nothing can show that it is the last.
inline constexpr const char* open_ended = "the last number of the mesh has no line end after it; it may be cut short";

enum class Unsupported { solid, high_order, mixed_orders, many_sides, polygon };

/// Why a cell is refused. `name` is the format's own word for it.
std::string refusal(std::string_view cell, std::string_view name, Unsupported why);

}  // namespace planish::io
