#include "apps/common/json.hpp"

#include <nlohmann/json.hpp>

#include "apps/common/figures.hpp"

namespace planish::app {
namespace {

using Json = nlohmann::ordered_json;

std::string line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json describe(const Quality& quality) {
  Json json;
  for_each_figure(quality, [&](const char* key, auto value) { json[key] = value; });
  json["surface"] = quality.surface;
  json["min_cell"] = quality.min_cell;
  json["min_location"] = quality.min_location;
  json["target_min_cell"] = quality.target_min_cell;
  json["target_min_location"] = quality.target_min_location;
  json["inverted_cells"] = quality.inverted_cells;
  json["histogram"] = quality.histogram;
  return json;
}

Json describe(const Change& change, bool of_bed, const std::vector<std::string>& field_names) {
  Json json;
  for_each_figure(change, of_bed, [&](const char* key, auto value) { json[key] = value; });
  if (!has_layer(change)) json["layer_height"] = nullptr;
  Json::object_t fields;  // a vector, which `emplace` and [] would search for each new name
  for (std::size_t i = 0; i < std::min(field_names.size(), change.fields.size()); ++i) {
    fields.emplace_back(field_names[i], change.fields[i]);
  }
  json["fields"] = std::move(fields);
  return json;
}

Json describe_seconds(const Outcome& outcome) {
  Json json;
  json["read"] = outcome.read_seconds;
  if (outcome.task == Task::smooth) {
    json["transfer"] = outcome.report.seconds.transfer;
    json["setup"] = outcome.report.seconds.setup;
    json["smooth"] = outcome.report.seconds.smooth;
  }
  json["write"] = outcome.write_seconds;
  json["total"] = outcome.total_seconds;
  return json;
}

}  // namespace

std::string to_json(const Outcome& outcome) {
  const Report& report = outcome.report;
  Json json;
  if (!outcome.input.empty()) json["input"] = outcome.input;
  if (!outcome.output.empty()) json["output"] = outcome.output;
  json["nodes"] = report.nodes;
  json["cells"] = report.cells;
  json["regions_from"] = text_or_null(outcome.regions_from);
  json["pins_from"] = text_or_null(outcome.pins_from);
  json["measure"] = outcome.metric ? "metric" : "shape";
  json["before"] = describe(report.before);
  if (outcome.task == Task::smooth) {
    json["after"] = describe(report.after);
    json["change"] = describe(report.change, has_bed(report.after), outcome.field_names);
    json["free_nodes"] = report.free_nodes;
    json["colors"] = report.colors;
    json["backend"] = name(report.backend);
    json["method"] = name(report.method);
    json["target"] = name(report.target);
    json["sweeps"] = report.sweeps;
    json["stop"] = name(report.stop);
  }
  json["seconds"] = describe_seconds(outcome);
  json["missed"] = Json::array();
  for (const Miss& miss : outcome.missed) {
    json["missed"].push_back({{"require", miss.requirement.text()}, {"value", miss.value}});
  }
  json["warnings"] = Json::array();
  json["diagnostics"] = Json::array();
  for (const Diagnostic& diagnostic : outcome.diagnostics) {
    json["warnings"].push_back(diagnostic.message);
    json["diagnostics"].push_back({{"code", name(diagnostic.code)}, {"message", diagnostic.message}});
  }
  return line(json);
}

std::string to_json(const Hardware& hardware) {
  Json json;
  json["version"] = version();
  json["threads"] = hardware.threads;
  json["simd"] = hardware.simd;
  json["devices"] = Json::array();
  for (const Device& device : hardware.devices) {
    Json& entry = json["devices"].emplace_back();
    entry["index"] = device.index;
    entry["name"] = device.name;
    entry["memory"] = device.memory;
    entry["compute_capability"] = std::to_string(device.major) + "." + std::to_string(device.minor);
  }
  json["no_device_reason"] = text_or_null(hardware.no_device_reason);
  return line(json);
}

std::string to_json(const Health& health) {
  Json json;
  json["status"] = health.fault ? "unhealthy" : "ok";
  json["version"] = version();
  json["backends"].push_back(name(Backend::cpu));
  if (health.gpu) json["backends"].push_back(name(Backend::cuda));
  json[health.fault ? "error" : "no_device_reason"] = text_or_null(health.reason);
  json["queue"]["running"] = health.running;
  json["queue"]["waiting"] = health.waiting;
  json["queue"]["max_running"] = health.max_running;
  json["queue"]["max_waiting"] = health.max_waiting;
  return line(json);
}

std::string error_json(const Diagnostic& failure, std::string_view input) {
  Json json;
  if (!input.empty()) json["input"] = input;
  json["error"] = failure.message;
  json["code"] = name(failure.code);
  return line(json);
}

}  // namespace planish::app
