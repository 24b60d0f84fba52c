// The table of the compiled kernels, and which of them moves which node.
#pragma once

#include <iterator>

#include "smoothing/move/pass.hpp"

namespace planish::detail {

/// The first two are simple: their fan is closed, and nothing pulls them or keeps them on a curve.
enum class NodeKind : std::uint8_t {
  triangles,
  quads,  ///< four of them
  general,
  precise,  ///< has a cell that is kept, or too flat for single precision
  held,
  on_surface,  ///< as `triangles`, on a curved surface that has not yet turned out too curved there
  direct,      ///< any other node of a surface, and one of a polygon, a curved cell or a watched one
  held_direct,
};
inline constexpr int node_kinds = 8;

/// The fans that a kernel is written for.
enum class FanKind { triangles, quads, any };

struct Kernel {
  Objective objective;
  Precision precision;
  FanKind fan;
  bool any_method = true;  ///< or only Method::optimize; each row is compiled for each method and instruction set
};

/// The first that fits is taken.
inline constexpr Kernel kernels[] = {
    {Objective::shape, Precision::float32, FanKind::triangles},
    {Objective::shape, Precision::float32, FanKind::quads, false},
    {Objective::shape, Precision::float32, FanKind::any},
    {Objective::shape, Precision::float64, FanKind::any},
    {Objective::cell_target, Precision::float64, FanKind::any},
    {Objective::metric, Precision::float32, FanKind::triangles},
    {Objective::metric, Precision::float32, FanKind::any, false},
    {Objective::metric, Precision::float64, FanKind::any},
    {Objective::untangle, Precision::float64, FanKind::any, false},
    {Objective::denoise, Precision::float64, FanKind::any, false},
    {Objective::reference, Precision::float64, FanKind::any, false},
    {Objective::orthogonal, Precision::float32, FanKind::any, false},
    {Objective::shadow, Precision::float32, FanKind::triangles, false},
};
inline constexpr int kernel_count = static_cast<int>(std::size(kernels));
inline constexpr int shadow_row = kernel_count - 1;
/// After the table's rows comes the direct move, which serves any node and pass.
inline constexpr int direct_row = kernel_count;
/// In the place of a row, for a node that the pass leaves alone.
inline constexpr int no_kernel = direct_row + 1;

constexpr int find_kernel(const Pass& pass, NodeKind kind) {
  if ((kind == NodeKind::held || kind == NodeKind::held_direct) && !pass.untangles()) return no_kernel;
  const bool precise = kind == NodeKind::precise;
  if (pass.objective == Objective::orthogonal && precise) return direct_row;
  if (pass.objective == Objective::denoise && !precise) return no_kernel;
  if (kind >= NodeKind::on_surface) {
    const bool shapes = pass.objective == Objective::shape || pass.objective == Objective::cell_target;
    const bool quick =
        pass.method == Method::optimize && pass.precision == Precision::float32 && !pass.guards.keep_mean;
    return kind == NodeKind::on_surface && shapes && quick ? shadow_row : direct_row;
  }
  // Cells that are not kept have the shape measure for their target.
  const Objective objective = pass.objective == Objective::cell_target && !precise ? Objective::shape : pass.objective;
  const FanKind fan = kind == NodeKind::triangles ? FanKind::triangles
                      : kind == NodeKind::quads   ? FanKind::quads
                                                  : FanKind::any;
  const bool needs_double = precise || pass.precision == Precision::float64;
  for (int row = 0;; ++row) {
    const Kernel& kernel = kernels[row];
    if (kernel.objective == objective && (kernel.fan == fan || kernel.fan == FanKind::any) &&
        (kernel.precision == Precision::float64 || !needs_double) &&
        (kernel.any_method || pass.method == Method::optimize))
      return row;
  }
}

/// The row of `kernels` for each kind of node in a mesh.
class KernelChoice {
 public:
  KernelChoice() = default;
  /// `kinds` has a bit for each NodeKind that the mesh has.
  KernelChoice(const Pass& pass, unsigned kinds) {
    for (int kind = 0; kind < node_kinds; ++kind) {
      const int row = find_kernel(pass, static_cast<NodeKind>(kind));
      rows_ |= static_cast<std::uint32_t>(row) << row_bits * kind;
      if ((kinds >> kind & 1U) != 0) used_ |= 1U << row | (row == shadow_row ? 1U << direct_row : 0U);
    }
  }

  [[nodiscard]] PLANISH_INLINE int row(NodeKind kind) const {
    return static_cast<int>(rows_ >> row_bits * static_cast<int>(kind) & ((1U << row_bits) - 1));
  }
  /// A bit for each row that some node needs, `no_kernel` included.
  [[nodiscard]] PLANISH_INLINE unsigned used() const { return used_; }

 private:
  static constexpr int row_bits = 4;
  static_assert(no_kernel < 1 << row_bits && node_kinds * row_bits <= 32);
  std::uint32_t rows_ = 0;
  unsigned used_ = 0;
};

/// Nodes of one colour.
struct NodeRange {
  Index begin, end;
  KernelChoice kernels;
};

}  // namespace planish::detail
