#include "io/vtk/support.hpp"

#include <vtkAlgorithm.h>
#include <vtkExecutive.h>

#include <clocale>

#include "io/text.hpp"

namespace planish::io {
namespace {

std::mutex locale_mutex;

}  // namespace

void Messages::watch(vtkObject* object) {
  object->AddObserver(ErrorEvent, this);
  object->AddObserver(WarningEvent, this);
}

void Messages::watch_algorithm(vtkAlgorithm* algorithm) {
  watch(algorithm);
  watch(algorithm->GetExecutive());
}

void Messages::Execute(vtkObject*, unsigned long, void* text) {
  if (!first.empty()) return;
  // The cause follows a source file, a line, a class and an address.
  const std::string_view message = text != nullptr ? static_cast<const char*>(text) : "VTK failed";
  const std::size_t cause = message.find("): ");
  const std::string_view rest = trim(message.substr(cause == std::string_view::npos ? 0 : cause + 3));
  first = to_utf8(rest.substr(0, rest.find('\n')));
}

LocaleGuard::LocaleGuard() : lock_(locale_mutex), c_locale_(std::setlocale(LC_ALL, nullptr)) {}

LocaleGuard::~LocaleGuard() {
  if (std::locale() != cpp_locale_) std::locale::global(cpp_locale_);
  if (c_locale_ != std::setlocale(LC_ALL, nullptr)) std::setlocale(LC_ALL, c_locale_.c_str());
}

}  // namespace planish::io
