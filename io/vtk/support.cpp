#include "io/vtk/support.hpp"

#include <libdeflate.h>
#include <vtkAlgorithm.h>
#include <vtkExecutive.h>
#include <vtkZLibDataCompressor.h>

#include <clocale>
#include <memory>

#include "io/text.hpp"

namespace planish::io {
namespace {

/// Keeps its parent's class name, which is what the writer puts in the file.
class FastZlib : public vtkZLibDataCompressor {
 public:
  FastZlib() {
    if (!compressor_ || !decompressor_) throw std::bad_alloc();
    InitializeObjectBase();
  }

  std::size_t GetMaximumCompressionSpace(std::size_t size) override {
    return libdeflate_zlib_compress_bound(compressor_.get(), size);
  }

 private:
  std::size_t CompressBuffer(const unsigned char* in, std::size_t size, unsigned char* out, std::size_t room) override {
    return libdeflate_zlib_compress(compressor_.get(), in, size, out, room);
  }
  std::size_t UncompressBuffer(const unsigned char* in, std::size_t size, unsigned char* out,
                               std::size_t room) override {
    const libdeflate_result result = libdeflate_zlib_decompress(decompressor_.get(), in, size, out, room, nullptr);
    return result == LIBDEFLATE_SUCCESS ? room : 0;
  }

  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_{libdeflate_alloc_compressor(1),
                                                                                       libdeflate_free_compressor};
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor_{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
};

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

vtkSmartPointer<vtkDataCompressor> fast_zlib() { return vtkSmartPointer<vtkDataCompressor>::Take(new FastZlib); }

}  // namespace planish::io
