// Translation between the C structs and the C++ library's types.
#pragma once

#include <cstdint>
#include <list>
#include <vector>

#include "planish/planish.h"
#include "planish/smooth.hpp"

namespace planish::c {

planish_mesh default_mesh();
planish_options default_options();

Options convert(const planish_options& options);
planish_statistics convert(const Quality& quality);
planish_assessment assessment_of(const Quality& quality);
planish_report convert(const Report& report);

/// A view of a C mesh, with the copies that counting from 1 needs.
class BoundMesh {
 public:
  explicit BoundMesh(const planish_mesh& mesh, bool flips = false);
  BoundMesh(const BoundMesh&) = delete;
  BoundMesh& operator=(const BoundMesh&) = delete;

  [[nodiscard]] const MeshView& view() const { return view_; }
  /// Writes those of the mesh's outputs that the library gives in its report, or counts from 0.
  void take_outputs(const Report& report) const;

 private:
  void bind_flips(const planish_mesh& mesh);
  void count_from_one(std::size_t cells);
  Integers lowered(const Integers& values, std::size_t largest, const char* name);

  MeshView view_;
  double* field_changes_;
  /// The caller's array for the new cells, where the library writes them to a copy. One of these is null.
  std::int32_t* narrow_cells_ = nullptr;
  std::int64_t* wide_cells_ = nullptr;
  std::list<std::vector<std::int64_t>> copies_;  ///< the first is of the connectivity
};

}  // namespace planish::c
