// A .pvtu file whose pieces are read and written one by one. No VTK header is needed to call this.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/output_file.hpp"
#include "io/reading.hpp"
#include "io/rules/piece.hpp"

namespace planish::io {

class PieceList {
 public:
  /// Throws FileError for any other kind of file.
  explicit PieceList(const std::filesystem::path& path);

  /// As the file has them: relative to its folder, unless they are absolute.
  [[nodiscard]] const std::vector<std::filesystem::path>& sources() const { return sources_; }

  /// The mesh of a piece that has no points has no source.
  Mesh read_piece(std::size_t index, const ReadOptions& options, PieceNotes& notes) const;

  /// This list with other pieces, whose arrays are as `declare_arrays` says.
  [[nodiscard]] std::string rewritten(const std::vector<std::filesystem::path>& sources,
                                      const std::string& arrays) const;

 private:
  InputFile file_;
  std::vector<std::filesystem::path> sources_;
  PieceNotes names_;
};

void write_piece(const Mesh& mesh, const WriteOptions& options, OutputFile& out);

/// The elements of a list that describe the arrays which `write_piece` gives this mesh.
std::string declare_arrays(const Mesh& mesh, const WriteOptions& options);

}  // namespace planish::io
