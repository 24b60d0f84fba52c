#include "apps/cli/close_up.hpp"

#include "apps/cli/drawing.hpp"

namespace planish::app {

CloseUp::CloseUp(const Moment& before, const Camera& of_whole, std::size_t cell, double pixels)
    : camera_(of_whole.facing(before, cell)) {
  constexpr double share = 0.25;  // leaves room for the cell's neighbours
  const Scene scene = camera_.scene(before);
  view_ = Viewport::around(scene.bounds(cell), {pixels, pixels}, share);
  if (!scene.depths.empty()) depth_ = scene.depths[scene.nodes(cell).front()];
}

std::string CloseUp::cells(const Moment& moment) const {
  const Scene scene = camera_.scene(moment);
  std::vector<std::size_t> near = scene.cells_in(view_);
  const double reach = view_.size.x / view_.scale.x / 2;
  const auto is_far = [&](std::size_t cell) {
    const auto offset = [&](std::int32_t node) { return scene.depths[node] - depth_; };
    const auto [back, front] = std::ranges::minmax(scene.nodes(cell), {}, offset);
    return offset(back) > reach || offset(front) < -reach;
  };
  if (!scene.depths.empty()) std::erase_if(near, is_far);
  return draw_cells(scene, stack_cells(scene, near, view_), view_);
}

}  // namespace planish::app
