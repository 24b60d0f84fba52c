// A netCDF file in memory, classic or netCDF-4.
#pragma once

#include <map>
#include <memory>

#include "io/netcdf/library.hpp"
#include "io/reading.hpp"

namespace planish::io {

/// Its errors are FileErrors that name the file and the variable.
class NetcdfDataset {
 public:
  /// For reading.
  NetcdfDataset(const InputFile& file, Reading& reading) : NetcdfDataset(file, &reading) {}
  /// A copy of the file, for `put` and `save` too.
  explicit NetcdfDataset(const InputFile& file) : NetcdfDataset(file, nullptr) {}

  [[noreturn]] void fail(const std::string& variable, std::string_view cause) const;

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] const NetcdfHeader& header() const { return library_->header(); }
  /// 0 if there is none.
  [[nodiscard]] std::size_t dimension(const std::string& name) const;

  /// Null if there is none.
  [[nodiscard]] const NetcdfVariable* find(const std::string& variable) const;
  [[nodiscard]] const NetcdfVariable& at(const std::string& variable) const;
  [[nodiscard]] bool has(const std::string& variable) const { return find(variable) != nullptr; }
  /// Of all its dimensions together. Refuses more than the file could hold.
  [[nodiscard]] std::size_t size(const std::string& variable) const;

  /// Of any type, as they are stored.
  [[nodiscard]] std::vector<double> numbers(const std::string& variable) const;
  /// These refuse a variable that has another size than `count`.
  [[nodiscard]] std::vector<double> reals(const std::string& variable, std::size_t count) const;
  [[nodiscard]] std::vector<std::int64_t> integers(const std::string& variable, std::size_t count) const;
  /// The rows of an array of characters, or as many empty ones if there is no such variable.
  [[nodiscard]] std::vector<std::string> strings(const std::string& variable, std::size_t count) const;

  /// Replaces all the values of a variable.
  void put(const std::string& variable, std::span<const double> values);
  /// The last call.
  void save(std::ostream& out);

 private:
  NetcdfDataset(const InputFile& file, Reading* reading);

  void blame(const std::string& variable, const std::function<void()>& work) const;
  [[nodiscard]] std::size_t place_of(const std::string& variable) const;
  void expect_size(const std::string& variable, std::size_t count) const;
  template <class T>
  std::vector<T> get(const std::string& variable, std::size_t count, NetcdfLibrary::Values type) const;

  const InputFile& file_;
  Reading* reading_;
  std::unique_ptr<NetcdfLibrary> library_;
  std::map<std::string, std::size_t> places_;   ///< of the variables in the header
  std::map<std::string, std::size_t> lengths_;  ///< of the dimensions
};

}  // namespace planish::io
