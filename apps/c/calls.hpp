// What every C function does: it checks the sizes of structs, and turns exceptions into a status and a message.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "apps/c/convert.hpp"

namespace planish::c {

using Diagnostics = std::vector<Diagnostic>;

/// These two set what planish_message and planish_code tell. The second is for within a `catch`.
void note_success(Diagnostics warnings);
int note_failure() noexcept;

/// Runs `call`, which returns its warnings, and lets no exception reach C.
template <class Call>
int guarded(const Call& call) noexcept {
  try {
    note_success(call());
    return PLANISH_OK;
  } catch (...) {
    return note_failure();
  }
}

template <class T>
T& require(T* pointer, const std::string& name) {
  if (pointer == nullptr) throw ArgumentError(name + " is null");
  return *pointer;
}

/// A growable struct's name, and its size when first published, which is the least that a caller may have.
struct Layout {
  const char* name;
  std::size_t first_size;
};

void check_size(std::size_t size, const Layout& layout);

/// Fills a caller's struct of `size` bytes. Members that only the caller knows become zero.
template <class T>
void store(T value, T* target, std::size_t size) {
  value.struct_size = size;
  std::memset(target, 0, size);
  std::memcpy(target, &value, std::min(size, sizeof value));
}

/// Reads a caller's struct over the defaults. Members that only the caller knows must be unused.
template <class T>
T load(const T* source, T defaults, const Layout& layout) {
  const std::size_t size = require(source, layout.name).struct_size;
  check_size(size, layout);
  const std::size_t known = std::min(size, sizeof defaults);
  const auto* bytes = reinterpret_cast<const unsigned char*>(source);
  if (std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; })) {
    throw ArgumentError(std::string(layout.name) + " sets a member that Planish " + planish_version() + " lacks");
  }
  std::memcpy(&defaults, source, known);
  return defaults;
}

template <class T>
int initialize(T* target, std::size_t size, const T& defaults, const Layout& layout) {
  return guarded([&] {
    check_size(size, layout);
    store(defaults, &require(target, layout.name), size);
    return Diagnostics();
  });
}

planish_mesh load(const planish_mesh* mesh);
Options load(const planish_options* options);

/// The report may be null. It is checked before any node moves.
void check_report(const planish_report* report);
/// Returns the warnings.
Diagnostics hand_over(Report result, planish_report* report);

}  // namespace planish::c
