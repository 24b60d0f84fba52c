#include "apps/common/advice.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "io/text.hpp"

namespace planish::app {
namespace {

std::string with_advice(Code code, const std::string& message) {
  switch (code) {
    case Code::not_flat:
      return message +
             "; only if z is a height over a map, use --z-as-field: it measures the xy projection, so it would distort "
             "any other surface";
    case Code::mostly_features:
      return message +
             "; if z is a height in other units than x and y, use --z-as-field, or else raise --feature-angle";
    case Code::not_degrees:
    case Code::metric_with_lonlat:
      return "--lonlat: " + message;
    case Code::date_line:
      return message + "; --lonlat smooths it on the sphere";
    case Code::looks_like_degrees:
      return message + "; if they are, --lonlat measures shape on the sphere";
    case Code::metric_mismatch:
      return message + "; try --metric-scale fit";
    case Code::metric_fitted:
      return message + "; --metric-scale 1 takes it as it is";
    case Code::stretching_kept:
      return message + "; --target shape would make every cell regular, wall layers too";
    case Code::orthogonality_lost:
      return message + "; only the target orthogonal keeps them so";
    case Code::move_limited:
      return message + "; try a larger --max-move";
    case Code::layer_lost:
      return message + "; to carry a layer along with a moved wall, give the mesh at rest with --reference";
    case Code::companion_file:
      return message + "; name each with --companion, or interpolate its values to the new nodes before it is used";
    case Code::regions_ignored:
      return message + "; to keep its interfaces, name it with --regions";
    case Code::unmerged_points:
      return message + "; unless they are meant as a crack, merge them first, as ParaView's Clean to Grid does";
    default:
      return message;
  }
}

/// Whether a warning is beside the point under these settings.
bool is_moot(Code code, const Settings& settings) {
  if (code == Code::looks_like_degrees) return settings.options.lonlat;
  if (code == Code::periodic_pinned) return settings.options.boundary != Boundary::slide;
  if (code == Code::companion_cells) return !settings.options.flip;
  return code == Code::companion_file && settings.task == Task::quality;
}

}  // namespace

std::vector<Diagnostic> advise(const Mesh& mesh, const Settings& settings, const Report& report) {
  const Options& options = settings.options;
  std::vector<Diagnostic> all = mesh.diagnostics;
  std::erase_if(all, [&](const Diagnostic& one) { return is_moot(one.code, settings); });
  const bool frees_layers = !settings.adapt.empty() && options.target == Target::shape;
  if (settings.has_metric() && options.target != Options().target && !frees_layers) {
    all.push_back({Code::option_ignored, "--target has no effect when there is a metric"});
  }
  if (!settings.read.reference.empty() && options.target != Options().target) {
    all.push_back({Code::option_ignored, "--target has no effect when there is a reference"});
  }
  if (!settings.read.reference.empty() && options.corner_angle != Options().corner_angle) {
    all.push_back({Code::option_ignored,
                   "--corner-angle has no effect when there is a reference: only straight stretches slide"});
  } else if (options.boundary != Boundary::slide && options.corner_angle != Options().corner_angle) {
    all.push_back({Code::option_ignored, "--corner-angle has no effect without --boundary slide"});
  }
  if (!report.before.surface && options.feature_angle != Options().feature_angle) {
    all.push_back({Code::option_ignored, "--feature-angle has no effect on a mesh that is smoothed in a plane"});
  }
  if (!report.before.surface && options.max_deviation != Options().max_deviation) {
    all.push_back({Code::option_ignored, "--max-deviation has no effect on a mesh that is smoothed in a plane"});
  }
  all.insert(all.end(), report.diagnostics.begin(), report.diagnostics.end());
  for (Diagnostic& one : all) {
    one.message = with_advice(one.code, one.message);
    if (one.code == Code::flips_blocked && !mesh.labels_from.empty()) {
      one.message += "; the labels come from " + mesh.labels_from;
      if (mesh.labels_from.find('"') != std::string::npos)
        one.message += "; name a cell array with --carry to flip across it";
    }
    const auto is_named = [&](const Field& field) {
      return one.message.find(io::quote(field.name)) != std::string::npos;
    };
    if (one.code == Code::regions_ignored && options.flip && std::ranges::any_of(mesh.cell_fields, is_named)) {
      one.message += ", or --flip averages its values where cells change";
    }
    if (one.code == Code::still_tangled) one.message.append("; ").append(untangling_advice(report, options));
  }
  return all;
}

std::string_view untangling_advice(const Report& report, const Options& options) {
  if (options.z_as_field && report.stop != Stop::sweep_limit)
    return "--z-as-field measures the xy projection, in which a shell that overhangs is tangled; try without it";
  return report.stop == Stop::sweep_limit ? "more --sweeps may help"
                                          : "fixed nodes may leave no room: look at the boundary and pins there";
}

Code code_of(const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours == nullptr ? Code::other : ours->code();
}

Diagnostic explain(const std::exception& error, const std::filesystem::path& input) {
  const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const bool names_its_file = dynamic_cast<const FileError*>(&error) != nullptr;
  const Code code = code_of(error);
  const std::string cause = memory ? "there is not enough memory for this mesh" : with_advice(code, error.what());
  return {code, names_its_file ? cause : input.string() + ": " + cause};
}

}  // namespace planish::app
