#include "apps/common/advice.hpp"

#include <new>

namespace planish::app {
namespace {

std::string with_advice(Code code, const std::string& message) {
  switch (code) {
    case Code::not_flat:
      return message + "; if z is a height over the xy plane, use --z-as-field";
    case Code::not_degrees:
    case Code::date_line:
    case Code::metric_with_lonlat:
      return "--lonlat: " + message;
    case Code::looks_like_degrees:
      return message + "; if they are, --lonlat measures shape on the sphere";
    case Code::metric_mismatch:
      return message + "; try --metric-scale fit";
    case Code::stretching_kept:
      return message + " (--target input); use --target shape to make every cell regular";
    case Code::move_limited:
      return message + "; try a larger --max-move";
    default:
      return message;
  }
}

}  // namespace

std::vector<Diagnostic> advise(const Mesh& mesh, const Settings& settings, const Report& report) {
  const Options& options = settings.options;
  std::vector<Diagnostic> all = mesh.diagnostics;
  if (options.lonlat) std::erase_if(all, [](const Diagnostic& one) { return one.code == Code::looks_like_degrees; });
  if (settings.has_metric() && options.target != Options().target) {
    all.push_back({Code::option_ignored, "--target has no effect when there is a metric"});
  }
  if (options.boundary != Boundary::slide && options.corner_angle != Options().corner_angle) {
    all.push_back({Code::option_ignored, "--corner-angle has no effect without --boundary slide"});
  }
  all.insert(all.end(), report.diagnostics.begin(), report.diagnostics.end());
  for (Diagnostic& one : all) one.message = with_advice(one.code, one.message);
  return all;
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
