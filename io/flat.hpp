// A mesh as flat cells of any kind and named arrays, which is how VTK's files and the mesh objects of Python and
// ParaView all arrive. Cell types have VTK's numbers, but nothing here needs VTK.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/selection.hpp"

namespace planish::io {

struct FlatCells {
  using Index = long long;  // as VTK's 64-bit arrays have it

  std::span<unsigned char> types;
  std::span<Index> offsets;  ///< where each cell starts, and then the total
  std::span<Index> connectivity;

  [[nodiscard]] std::span<Index> nodes(std::size_t cell) const {
    return connectivity.subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
  }
  /// 2 for a second-order cell that can be smoothed, and otherwise 1.
  [[nodiscard]] int order(std::size_t cell) const;
};

/// The plainest type for a cell of so many nodes.
unsigned char cell_type(std::size_t size, int order);

/// In the order of the lists of a .vtp file.
enum class CellFamily { vertices, polyline, polygon, strip };

/// Of a type that `check_cells` accepts.
CellFamily family_of(int type);

/// What the mesh's source calls the type of a cell; nothing if it knows no such type.
using CellTypeName = std::function<std::string(std::size_t cell)>;

/// Throws MeshError for a bad index, or a cell that cannot be smoothed. Turns pixels into quads, with a warning.
void check_cells(const FlatCells& cells, std::size_t node_count, const CellTypeName& type_name, Mesh& warned);

/// Gives a mesh that has its points the faces of checked cells, but for hidden ones and ghosts, and all that
/// `select` chooses.
void fill_mesh(Mesh& mesh, const FlatCells& cells, const Arrays& arrays, const ReadOptions& options);

/// The quality of each of a source's cells, from that of the faces: the worst of a strip, and `absent`
/// where there is none. An empty `cell_of_face` means that they are the first cells.
std::vector<double> quality_by_cell(std::span<const double> quality, std::span<const std::int64_t> cell_of_face,
                                    std::size_t cell_count, double absent);

}  // namespace planish::io
