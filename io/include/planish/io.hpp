// Reading and writing mesh files.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "planish/error.hpp"
#include "planish/mesh.hpp"

namespace planish {

struct ReadOptions {
  std::string regions{};                ///< a cell array; empty takes the first of the usual names, "none" takes none
  std::string pin{};                    ///< as an entry of `pins`, but a point array takes the place of `fixed`
  std::string metric{};                 ///< a point array; a metric is used only when named
  std::filesystem::path metric_file{};  ///< a Medit .sol or .solb
  std::vector<std::string> carry{};     ///< arrays that stay as they are; "all" is every field

  bool follow_references = true;  ///< false refuses a file that needs another one (.pvtu, .node and .ele)
  std::size_t max_bytes = 0;      ///< refuse a file that decodes to more than this; 0 sets no limit

  /// What to pin besides the point array `fixed`: each a point array, or a marker, physical group, node string or set,
  /// or the tag of some lines. "none", here or in `pin`, leaves `fixed` out.
  std::vector<std::string> pins{};
  int threads = 0;  ///< the most to use; 0 takes all cores

  std::filesystem::path reference{};  ///< a file with the same nodes and cells, at rest

  /// Files of values at the same nodes: SCHISM's .gr3, .ll and .ic, ADCIRC's fort.13, Medit's .sol and .solb. Their
  /// values join the fields, and `write` puts each beside its output, under its own name.
  std::vector<std::filesystem::path> companions{};
};

/// The file decodes to more than `ReadOptions::max_bytes`.
class TooLargeError : public FileError {
 public:
  using FileError::FileError;
};

/// `automatic` is compressed binary in XML files, and text in legacy files, which the most tools read.
enum class Encoding { automatic, binary, ascii, raw };
enum class LegacyVersion { v4_2, v5_1 };

/// How VTK output is written.
struct WriteOptions {
  Encoding encoding = Encoding::automatic;
  LegacyVersion legacy_version = LegacyVersion::v5_1;
  bool extra_arrays = true;  ///< add the planish_* arrays
  int threads = 0;           ///< the most to use; 0 takes all cores. The bytes are the same with any number
};

/// Reads a mesh, recognising the format from the content. Throws FileError.
Mesh read(const std::filesystem::path& path, const ReadOptions& options = {});

/// What the mesh's points are measured from. A Selafin file may give an origin, so that floats can hold the rest; its
/// points are then those that it stores, and VTK output adds the origin. For any other mesh this is 0.
std::array<double, 3> origin_of(const Mesh& mesh);

/// Throws what `write` would for a path in a missing folder, a format that cannot hold this mesh, or a companion that
/// would replace an input or another output.
void check_writable(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options = {});

/// Writes VTK, or the format that the mesh was read from, as the extension says. The file is written beside its
/// target and renamed into place. Triangle's other file, a resampled metric file and the companions go next to it;
/// none is replaced until all are complete. Throws FileError, or ArgumentError for a change to the cells, other than
/// flips, that the output could not hold.
void write(const Mesh& mesh, const std::filesystem::path& path, const WriteOptions& options = {});

/// The usual extension, with its dot, of the format in which the mesh goes back to its user: that of its
/// source, or ".vtu" where that cannot be written.
std::string native_extension(const Mesh& mesh);

}  // namespace planish
