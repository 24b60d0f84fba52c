// A netCDF file in memory, classic or netCDF-4. The library never gets a path, which it could take for a URL.
#pragma once

#include <iosfwd>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "io/reading.hpp"

namespace planish::io {

/// Its errors are FileErrors that name the file and the variable.
class NetcdfDataset {
 public:
  /// For reading.
  NetcdfDataset(const InputFile& file, Reading& reading);
  /// A copy of the file, for `put` and `save`.
  explicit NetcdfDataset(const InputFile& file);
  NetcdfDataset(const NetcdfDataset&) = delete;
  NetcdfDataset& operator=(const NetcdfDataset&) = delete;
  ~NetcdfDataset();

  [[noreturn]] void fail(const std::string& variable, std::string_view cause) const;

  /// 0 if there is none.
  [[nodiscard]] std::size_t dimension(const std::string& name) const;

  [[nodiscard]] bool has(const std::string& variable) const;
  /// Of all its dimensions together. Refuses more than the file could hold.
  [[nodiscard]] std::size_t size(const std::string& variable) const;
  [[nodiscard]] bool holds_floats(const std::string& variable) const;
  /// Empty if there is none.
  [[nodiscard]] std::string attribute(const std::string& variable, const char* name) const;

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
  void check(int status, const std::string& variable) const;
  [[nodiscard]] int id_of(const std::string& variable) const;
  [[nodiscard]] int type_of(const std::string& variable) const;
  void expect_size(const std::string& variable, std::size_t count) const;
  template <class T, class Get>
  std::vector<T> get(const std::string& variable, std::size_t count, Get getter) const;

  std::lock_guard<std::mutex> lock_;  ///< the library is not safe for threads
  const InputFile& file_;
  Reading* reading_ = nullptr;
  std::string padded_;  ///< a copy with room after its end, if the library needs that
  int id_ = -1;
};

}  // namespace planish::io
