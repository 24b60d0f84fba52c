#include "apps/c/calls.hpp"

#include <array>
#include <new>
#include <optional>

namespace planish::c {
namespace {

constexpr Layout mesh_layout{"mesh", offsetof(planish_mesh, colors) + sizeof(void*)};
constexpr Layout options_layout{"options", offsetof(planish_options, every) + sizeof(std::int64_t)};
constexpr Layout report_layout{"report", offsetof(planish_report, smooth_seconds) + sizeof(double)};

// A fixed buffer, so that reporting a failure cannot itself fail.
thread_local std::array<char, 4096> message{};
thread_local std::optional<Code> failure;
thread_local Diagnostics last_warnings;

int finish(int status, std::string_view text, Code code = Code::other) noexcept {
  message[text.copy(message.data(), message.size() - 1)] = '\0';
  failure = status == PLANISH_OK ? std::nullopt : std::optional(code);
  return status;
}

}  // namespace

void note_success(Diagnostics warnings) {
  std::string lines;
  for (const Diagnostic& warning : warnings) lines.append(lines.empty() ? "" : "\n").append(warning.message);
  last_warnings = std::move(warnings);
  finish(PLANISH_OK, lines);
}

int note_failure() noexcept {
  try {
    throw;
  } catch (const ArgumentError& error) {
    return finish(PLANISH_ERROR_ARGUMENT, error.what(), error.code());
  } catch (const MeshError& error) {
    return finish(PLANISH_ERROR_MESH, error.what(), error.code());
  } catch (const DeviceError& error) {
    return finish(PLANISH_ERROR_DEVICE, error.what(), error.code());
  } catch (const Error& error) {
    return finish(PLANISH_ERROR_OTHER, error.what(), error.code());
  } catch (const std::bad_alloc&) {
    return finish(PLANISH_ERROR_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return finish(PLANISH_ERROR_OTHER, error.what());
  } catch (...) {
    return finish(PLANISH_ERROR_OTHER, "unknown exception");
  }
}

void check_size(std::size_t size, const Layout& layout) {
  constexpr std::size_t implausible = 4096;
  if (size < layout.first_size || size > implausible) {
    throw ArgumentError(std::string("the size of ") + layout.name + " is given as " + std::to_string(size) +
                        "; pass it and its size to planish_" + layout.name + "_init first");
  }
}

planish_mesh load(const planish_mesh* mesh) { return load(mesh, default_mesh(), mesh_layout); }

Options load(const planish_options* options) {
  return options == nullptr ? Options{} : convert(load(options, default_options(), options_layout));
}

void check_report(const planish_report* report) {
  if (report != nullptr) check_size(report->struct_size, report_layout);
}

Diagnostics hand_over(Report result, planish_report* report) {
  if (report != nullptr) store(convert(result), report, report->struct_size);
  return std::move(result.diagnostics);
}

}  // namespace planish::c

namespace c = planish::c;

int planish_mesh_init(planish_mesh* mesh, size_t size) {
  return c::initialize(mesh, size, c::default_mesh(), c::mesh_layout);
}

int planish_options_init(planish_options* options, size_t size) {
  return c::initialize(options, size, c::default_options(), c::options_layout);
}

int planish_report_init(planish_report* report, size_t size) {
  return c::initialize(report, size, planish_report{}, c::report_layout);
}

const char* planish_message() { return c::message.data(); }

const char* planish_code(int32_t index) {
  if (index < 0 || index >= (c::failure ? 1 : std::ssize(c::last_warnings))) return "";
  return planish::name(c::failure ? *c::failure : c::last_warnings[index].code).data();  // names are string literals
}
