#include "mesh/spread_checks.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "mesh/forest.hpp"

namespace planish::detail {
namespace {

/// A cell's root, and the area of its part.
struct Rooted {
  Address root;
  double area;
};

/// One cell, as a ghost and as its owner has it.
struct Joint {
  Rooted ghost, owners;
  std::int64_t cell_id;
};

Address part_of(const Address& root) { return {root.rank, root.index / 2}; }

/// One for each pair of roots.
std::vector<Joint> find_joints(const Seams& seams, const MeshView& mesh, const std::vector<Index>& roots,
                               const std::function<double(Index part)>& area_of) {
  const Route& route = seams.adjacent_cells;
  const auto rooted = [&](Index cell) { return Rooted{{seams.peers->rank(), roots[cell]}, area_of(roots[cell] / 2)}; };
  std::vector<Rooted> own(route.out.rows.size());
  std::ranges::transform(route.out.rows, own.begin(), rooted);
  const std::vector<Rooted> owners = ship(*seams.peers, route, own, 1);
  std::vector<Joint> joints;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const Index cell = route.in.rows[i];
    joints.push_back({rooted(cell), owners[i], mesh.cell_ids[cell]});
  }
  const auto pair_of = [](const Joint& joint) { return std::pair(joint.ghost.root, joint.owners.root); };
  std::ranges::stable_sort(joints, {}, pair_of);
  const auto alike = [&](const Joint& a, const Joint& b) { return pair_of(a) == pair_of(b); };
  joints.erase(std::unique(joints.begin(), joints.end(), alike), joints.end());
  return joints;
}

struct FiledSide {
  OpenSide side;
  std::int64_t region, cell_id;
  std::uint32_t box;
};

}  // namespace

MeshError one_sided_error(std::int64_t cell_id) {
  return MeshError("the cells connected to cell " + std::to_string(cell_id) +
                   " form a one-sided strip, which has no winding");
}

// Ranks have few parts, so each can do for all parts what wind_components does for cells.
std::vector<std::pair<Index, bool>> wind_parts(const Seams& seams, const MeshView& mesh,
                                               const std::vector<Index>& roots,
                                               const std::function<double(Index part)>& area_of) {
  const std::vector<Joint> joints = seams.peers->gather(find_joints(seams, mesh, roots, area_of));
  std::vector<Address> parts;
  for (const Joint& joint : joints) parts.insert(parts.end(), {part_of(joint.ghost.root), part_of(joint.owners.root)});
  sort_distinct(parts);
  const auto member_of = [&](const Address& root) { return 2 * place_in(parts, part_of(root)) + root.index % 2; };

  std::vector<Index> parents(2 * parts.size());
  std::iota(parents.begin(), parents.end(), 0);
  const Forest forest{parents.data()};
  std::vector<double> areas(parts.size());
  for (const Joint& joint : joints) {
    const Index ours = member_of(joint.ghost.root), theirs = member_of(joint.owners.root);
    forest.join(ours, theirs);
    forest.join(ours ^ 1, theirs ^ 1);
    if (forest.root_of(ours) == forest.root_of(ours ^ 1)) throw one_sided_error(joint.cell_id);
    areas[ours / 2] = joint.ghost.area;
    areas[theirs / 2] = joint.owners.area;
  }
  std::vector<double> totals(parts.size());
  for (Index part = 0; part < std::ssize(parts); ++part) {
    const Index root = forest.root_of(2 * part);
    totals[root / 2] += root % 2 == 0 ? areas[part] : -areas[part];
  }
  std::vector<std::pair<Index, bool>> wound;
  for (Index part = 0; part < std::ssize(parts); ++part) {
    const Index root = forest.root_of(2 * part);
    if (parts[part].rank == seams.peers->rank())
      wound.emplace_back(parts[part].index, (totals[root / 2] < 0) != (root % 2 == 1));
  }
  return wound;
}

DoubledSides find_doubled_sides(const Seams& seams, const MeshView& mesh, const CellTable& cells,
                                const std::vector<OpenSide>& sides, const std::vector<std::uint8_t>& skipped) {
  const IntegerView regions{mesh.regions.data(), mesh.regions.wide()};
  ByRank<FiledSide> by_box(seams.peers->size());
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (skipped[i] != 0) continue;
    const Index cell = cells.cell_of(sides[i].corner);
    const std::uint32_t box = box_key(sides[i].middle(), sides[i].box_size());
    by_box[box % by_box.size()].push_back(
        {sides[i], mesh.regions.empty() ? 0 : regions[cell], mesh.cell_ids[cell], box});
  }
  std::vector<FiledSide> filed = joined(seams.peers->deal(std::move(by_box)));
  std::ranges::sort(filed, {}, &FiledSide::box);
  DoubledSides found;
  for (const FiledSide& own : filed) {
    const std::span in_box(std::ranges::lower_bound(filed, own.box, {}, &FiledSide::box),
                           std::ranges::upper_bound(filed, own.box, {}, &FiledSide::box));
    if (std::ssize(in_box) > OpenSideTable::most_in_box) continue;
    for (const FiledSide& other : in_box) {
      if (other.cell_id != own.cell_id && other.region == own.region && own.side.doubles(other.side))
        found.merge({1, {own.cell_id}});
    }
  }
  return merged(&seams, found);
}

}  // namespace planish::detail
