// The values on a LocalMesh. The core works on these copies, so the caller's stay as they are until all ranks are done.
#pragma once

#include <vector>

#include "smoothing/mpi/local_mesh.hpp"
#include "smoothing/mpi/terms.hpp"

namespace planish::detail {

class LocalArrays {
 public:
  /// All three must outlive it, and the mesh must not grow meanwhile.
  LocalArrays(const MeshView& caller, const ArrayLayout& layout, const LocalMesh& mesh);

  [[nodiscard]] const MeshView& view() const { return view_; }

  /// From the caller, and for ghosts from their owners. Throws MeshError if one id is at two places.
  void load();
  /// Gets the results of the nodes that others own. This is the last step that can fail.
  void fetch_results();

  void store_results(bool assessed) const noexcept;
  void store_qualities(bool assessed) const noexcept;

 private:
  /// A value of `width` numbers at each node.
  template <class T>
  struct NodeArray {
    T* caller = nullptr;
    std::size_t width = 0, stride = 0;
    std::vector<T> local{};
    std::vector<T> of_copies{};
  };

  template <class T>
  std::vector<T> shipped(const NodeArray<T>& array, const Route& route) const;
  void load(NodeArray<double>& array) const;
  void check_copies() const;
  template <class T, class Takes>
  void store(const NodeArray<T>& array, const Takes& takes) const noexcept;
  void store(const std::vector<double>& values, double* to) const noexcept;

  const MeshView& caller_;
  const LocalMesh& mesh_;
  NodeArray<double> points_, metric_;
  std::vector<NodeArray<double>> fields_;
  NodeArray<std::int32_t> colors_;
  std::vector<double> copies_start_;  ///< where the owners had them
  std::vector<std::uint8_t> pinned_;
  std::vector<Index> lines_;
  std::vector<double> quality_before_, quality_, target_quality_before_, target_quality_;
  MeshView view_;
};

}  // namespace planish::detail
