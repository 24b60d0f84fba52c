// Pushes back where smoothing has changed the local cell size by too much.
//
// Each node has a pressure, which is the Lagrange multiplier of the limit on its size. A smooth change of size costs
// the cells' shape little, so a gentle pressure is enough, and a cell that needs the room resists it.
#pragma once

#include "mesh/grading.hpp"
#include "smoothing/engine.hpp"
#include "smoothing/workspace.hpp"

namespace planish::detail {

/// See Engine::press_sizes.
template <class Exec>
bool press_sizes(Workspace<Exec>& workspace, const SizeLimit& limit) {
  Exec& exec = workspace.exec;
  WorkingMesh<Exec>& mesh = workspace.mesh;
  const Topology<Exec>& topology = *mesh.topology;
  const Index nodes = topology.node_count;
  const double* change = mesh.find_size_changes(exec, workspace.input.topology(), workspace.input.positions());
  if (sizes_within(exec, topology, change, limit.factor)) return false;

  if (mesh.pressures.size() == 0) {
    mesh.pressures = exec.template zeros<double>(nodes);
    mesh.pulls = exec.template allocate<Point>(nodes);
  }
  double* pressure = mesh.pressures.data();
  const double aim = logarithm(limit.aim);
  const double gain = limit.gain;
  exec.for_each("size pressures", nodes, [=] PLANISH_HD(Index node) {
    pressure[node] += gain * (change[node] - lesser(greater(change[node], -aim), aim));
  });
  const WorkingView view = mesh.view();
  Point* pull = mesh.pulls.data();
  exec.for_each("size pulls", topology.free_nodes(), [=] PLANISH_HD(Index node) {
    const Vector3 force = view.size_pull(node);
    pull[node] = view.heights != nullptr ? Point{length(force), 0} : Point{force.x, force.y};
    if (!same(pull[node], Point{0, 0})) view.awake[node] = 1;
  });
  return true;
}

}  // namespace planish::detail
