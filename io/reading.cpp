#include "io/reading.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/memory.hpp"
#include "io/text.hpp"

namespace planish::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void too_large(const std::string& file, std::size_t limit) {
  throw TooLargeError(cat(file, ": the mesh takes more than the limit of ", limit, " bytes"));
}

}  // namespace

void Reading::spend(std::size_t bytes, const std::string& file) {
  if (options.max_bytes != 0 && bytes > options.max_bytes - spent_) too_large(file, options.max_bytes);
  spent_ += bytes;
}

void InputFile::fail(std::string_view cause) const { throw FileError(cat(name(), ": ", cause)); }

void InputFile::blame(const std::function<void()>& work) const {
  try {
    work();
  } catch (const TooLargeError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(error.code(), cat(name(), ": ", error.what()));
  }
}

InputFile load_file(const fs::path& path, const Reading& reading) {
  InputFile file{path, {}};
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) file.fail(error.message());
  if (fs::is_directory(status)) file.fail("this is a folder, not a mesh file");
  if (!fs::is_regular_file(status) && !fs::is_fifo(status)) file.fail("this is not a regular file");

  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(path.c_str(), "rbe"), close);
  if (!stream) file.fail(std::generic_category().message(errno));
  const std::size_t limit = reading.options.max_bytes;
  const std::size_t known = fs::is_fifo(status) ? 0 : fs::file_size(path, error);
  if (error) file.fail(error.message());
  // One byte more than is expected shows where the end is; a pipe's buffer doubles until it is found.
  for (std::size_t filled = 0, wanted = known + 1;; wanted *= 2) {
    if (limit != 0 && std::max(known, filled) > limit) too_large(file.name(), limit);
    make_room(file.bytes, wanted - filled);
    file.bytes.resize(wanted);
    filled += std::fread(file.bytes.data() + filled, 1, wanted - filled, stream.get());
    if (std::ferror(stream.get()) != 0) file.fail(std::generic_category().message(errno));
    if (filled < wanted) {
      file.bytes.resize(filled);
      return file;
    }
  }
}

InputFile load_reference(const fs::path& path, const InputFile& from, const Reading& reading) {
  const std::string needs = "it needs another file, " + quote(path.filename().string());
  if (!reading.options.follow_references) from.fail(needs + ", and only single files are read here");
  std::error_code error;
  if (!fs::is_regular_file(path, error)) from.fail(needs + ", which is missing");
  InputFile file;
  from.blame([&] { file = load_file(path, reading); });
  return file;
}

std::string beyond_limits(std::size_t nodes, std::size_t cells) {
  if (nodes > max_nodes) return cat(nodes, " nodes are more than the limit of ", max_nodes);
  if (cells > max_cells) return cat(cells, " cells are more than the limit of ", max_cells);
  return {};
}

std::string too_many_arrays() {
  return cat("there are more arrays than the limit of ", max_vtk_arrays, " for a VTK file");
}

std::string refusal(std::string_view cell, std::string_view name, Unsupported why) {
  const auto because = [&](const char* kind, std::string_view reason) {
    return cat(cell, " is ", kind, " (", name, "); ", reason);
  };
  switch (why) {
    case Unsupported::solid:
      return because("a 3D cell", "only 2D cells can be smoothed");
    case Unsupported::high_order:
      return because("a higher-order cell",
                     "of those, only 3-node lines, 6-node triangles and 8- and 9-node quads can be smoothed, so mesh "
                     "it at order 1 or 2");
    case Unsupported::mixed_orders:
      return because("of another order than the cells before it", "first- and second-order cells cannot be mixed");
    case Unsupported::many_sides:
      return because("a polygon", cat("the limit is ", max_sides, " sides"));
    default:
      return because("a polygon", "polygons are not read from this format");
  }
}

}  // namespace planish::io
