#include "smoothing/mpi/terms.hpp"

#include <sched.h>

#include <algorithm>
#include <string>

#include "mesh/arguments.hpp"
#include "mesh/fields.hpp"
#include "mesh/reductions.hpp"
#include "mesh/threads.hpp"
#include "smoothing/option_table.hpp"

namespace planish::detail {
namespace {

struct Opinions {
  Least<std::uint64_t> least{UINT64_MAX}, least_complement{UINT64_MAX};

  void merge(const Opinions& other) {
    least.merge(other.least);
    least_complement.merge(other.least_complement);
  }
};

/// The value of the ranks that have a say, or this rank's if none has.
template <class T>
T agreed(Peers& peers, std::string_view what, T value, bool has_say = true) {
  const auto number = static_cast<double>(value);
  const std::uint64_t bits = bits_of(std::isnan(number) ? not_a_number : number + 0);
  Opinions all = has_say ? Opinions{{bits}, {~bits}} : Opinions{};
  peers.merge(std::span(&all, 1));
  if (all.least.value == UINT64_MAX) return value;
  need(all.least.value == ~all.least_complement.value, "the ranks differ in " + std::string(what));
  return static_cast<T>(double_from(all.least.value));
}

int first_allowed_core() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 0;
  int core = 0;
  while (CPU_ISSET(core, &allowed) == 0) ++core;
  return core;
}

}  // namespace

void check_spread_combination(const MeshView& mesh, const Options& options) {
  const auto refuse = [](bool given, const char* what) {
    need(!given, std::string(what) + " cannot be combined with MPI");
  };
  refuse(options.method != Method::optimize, "another method than optimize");
  refuse(options.boundary == Boundary::slide, "sliding boundaries");
  refuse(options.max_move > 0, "max_move");
  refuse(options.only_below > 0, "only_below");
  refuse(options.flip, "flip");
  refuse(options.lonlat || mesh.lonlat, "lonlat");
  refuse(options.z_as_field, "z_as_field");
  refuse(options.target == Target::orthogonal || mesh.orthogonal, "the target orthogonal");
  refuse(mesh.reference != nullptr, "a reference");
  refuse(mesh.adapt.values != nullptr, "adapting to a field");
  refuse(has_limits(mesh), "a field's max_change");
  refuse(options.assess && std::ranges::any_of(mesh.fields, is_bed<FieldView>), "assessing a bed");
  refuse(mesh.order == 2, "cells of second order");
  refuse(mesh.memory == Memory::device, "arrays in device memory");
}

ArrayLayout agree_on_arrays(Peers& peers, const MeshView& mesh, bool has_cell_ids) {
  const bool nodes = mesh.node_count > 0, cells = cell_count(mesh) > 0;
  ArrayLayout layout{.dimension = agreed(peers, "the dimension", mesh.dimension, nodes),
                     .metric_components =
                         agreed(peers, "the metric's components", has_metric(mesh) ? mesh.metric_components : 0, nodes),
                     .regions = agreed(peers, "having regions", !mesh.regions.empty(), cells),
                     .cell_ids = agreed(peers, "having cell ids", has_cell_ids, cells),
                     .single_precision = agreed(peers, "single_precision", mesh.single_precision, nodes),
                     .colors = anywhere(peers, mesh.colors != nullptr)};
  const std::size_t count = agreed(peers, "the number of fields", mesh.fields.size(), nodes);
  for (std::size_t i = 0; i < count; ++i) {
    const FieldView own = nodes ? mesh.fields[i] : FieldView{};
    const std::string field = " of field " + std::to_string(i);
    layout.fields.push_back(
        {.components = agreed(peers, "the components" + field, own.components, nodes),
         .fill_value = agreed(peers, "the fill value" + field, own.fill_value, nodes),
         .kind = static_cast<FieldKind>(agreed(peers, "the kind" + field, static_cast<int>(own.kind), nodes))});
  }
  return layout;
}

std::int64_t agree_on_base(Peers& peers, const MeshView& mesh, std::int64_t first_id) {
  return agreed(peers, "index_base", first_id, mesh.node_count > 0);
}

void agree_on_options(Peers& peers, const Options& options) {
  for (const OptionRow& row : option_table) {
    if (row.group == "Hardware") continue;
    const auto agree_on = [&](std::string_view name, double value) {
      agreed(peers, "the option " + std::string(name), value);
    };
    agree_on(row.name, row.member.get(options));
    if (row.alternative.member != nullptr) agree_on(row.alternative.name, options.*row.alternative.member ? 1 : 0);
    if (row.fallback.member != nullptr) agree_on(row.fallback.name, options.*row.fallback.member ? 1 : 0);
  }
}

bool anywhere(Peers& peers, bool holds) {
  Count count{holds ? 1 : 0};
  peers.merge(std::span(&count, 1));
  return count.value > 0;
}

void share_hardware(Communicator& ranks, Options& options) {
  const auto sharing = [&](int thing) {
    return static_cast<int>(std::ranges::count(ranks.gather_on_machine(thing), thing));
  };
  const int on_cores = sharing(first_allowed_core());
  const int on_device = sharing(options.backend == Backend::cpu ? -1 : options.device);
  if (options.threads == 0) options.threads = std::max(1, Threads::cores() / on_cores);
  if (options.backend == Backend::automatic && on_device > 1) options.backend = Backend::cpu;
}

}  // namespace planish::detail
