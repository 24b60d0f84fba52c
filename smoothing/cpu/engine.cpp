#include "smoothing/cpu/executor.hpp"
#include "smoothing/resident_mesh.hpp"

namespace planish::detail {

std::unique_ptr<Engine> make_cpu_engine(const MeshView& mesh, const Options& options, const Tuning& tuning) {
  return std::make_unique<ResidentMesh<CpuExecutor>>(mesh, options, tuning);
}

}  // namespace planish::detail
