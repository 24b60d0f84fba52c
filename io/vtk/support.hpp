// What keeps VTK's readers and writers quiet, and harmless to the program around them.
#pragma once

#include <vtkCommand.h>
#include <vtkSmartPointer.h>

#include <exception>
#include <locale>
#include <mutex>
#include <string>

class vtkAlgorithm;

namespace planish::io {

/// Takes the errors and warnings of the objects that it watches. Unlike an output window it is not global, so threads
/// and a host program's own VTK are left alone.
class Messages : public vtkCommand {
 public:
  static Messages* New() { return new Messages; }
  void watch(vtkObject* object);
  void watch_algorithm(vtkAlgorithm* algorithm);
  void Execute(vtkObject* caller, unsigned long event, void* text) override;

  std::string first;          ///< empty if there were none
  std::exception_ptr thrown;  ///< by our code inside VTK, which an exception must not pass through
};

/// VTK's legacy classes set the process's locale while they work, and put back only its C++ half. Hold this meanwhile.
class LocaleGuard {
 public:
  LocaleGuard();
  LocaleGuard(const LocaleGuard&) = delete;
  LocaleGuard& operator=(const LocaleGuard&) = delete;
  ~LocaleGuard();

 private:
  std::unique_lock<std::mutex> lock_;
  std::locale cpp_locale_;
  std::string c_locale_;
};

}  // namespace planish::io
