#include "io/netcdf/dataset.hpp"

#include "io/formats.hpp"
#include "io/netcdf/classic.hpp"

namespace planish::io {
namespace {

using Values = NetcdfLibrary::Values;

/// The library reads a classic header so much at a time, and fails if that passes the end of a small file.
constexpr std::size_t header_chunk = 4096;
/// Deflate packs no more than about so many bytes into one.
constexpr std::size_t best_packing = 1032;

}  // namespace

NetcdfDataset::NetcdfDataset(const InputFile& file, Reading* reading) : file_(file), reading_(reading) {
  if (!is_hdf5(file.bytes) && !is_netcdf(file.bytes)) file.fail("byte 0: the file is not netCDF");
  const bool small = is_netcdf(file.bytes) && screen_classic_netcdf(file) + header_chunk > file.bytes.size();
  const std::string padded = small ? file.bytes + std::string(header_chunk, '\0') : std::string();
  blame({}, [&] { library_ = std::make_unique<NetcdfLibrary>(small ? padded : file.bytes, reading == nullptr); });
  for (std::size_t i = 0; i < header().variables.size(); ++i) {
    const std::string& name = header().variables[i].name;
    if (!places_.emplace(name, i).second) fail(name, "another has the same name");
  }
  for (const NetcdfDimension& each : header().dimensions) lengths_.emplace(each.name, each.length);
}

void NetcdfDataset::fail(const std::string& variable, std::string_view cause) const {
  file_.fail(cat(variable.empty() ? "the netCDF header" : "the variable " + quote(variable), ": ", cause));
}

void NetcdfDataset::blame(const std::string& variable, const std::function<void()>& work) const {
  try {
    work();
  } catch (const NetcdfLibrary::Failure& failure) {
    fail(variable, failure.cause);
  }
}

std::size_t NetcdfDataset::dimension(const std::string& name) const {
  const auto found = lengths_.find(name);
  return found == lengths_.end() ? 0 : found->second;
}

std::size_t NetcdfDataset::place_of(const std::string& variable) const {
  const auto found = places_.find(variable);
  if (found == places_.end()) fail(variable, "NetCDF: Variable not found");
  return found->second;
}

const NetcdfVariable* NetcdfDataset::find(const std::string& variable) const {
  return places_.contains(variable) ? &at(variable) : nullptr;
}

const NetcdfVariable& NetcdfDataset::at(const std::string& variable) const {
  return header().variables[place_of(variable)];
}

std::size_t NetcdfDataset::size(const std::string& variable) const {
  const std::size_t most = file_.bytes.size() * (is_hdf5(file_.bytes) ? best_packing / sizeof(float) : 1);
  std::size_t count = 1;
  for (const auto& [name, length] : at(variable).dimensions) {
    if (count != 0 && length > most / count) fail(variable, "its values cannot fit in a file of this size");
    count *= length;
  }
  return count;
}

void NetcdfDataset::expect_size(const std::string& variable, std::size_t count) const {
  if (size(variable) != count) fail(variable, cat("it has ", size(variable), " values, not ", count));
}

template <class T>
std::vector<T> NetcdfDataset::get(const std::string& variable, std::size_t count, Values type) const {
  expect_size(variable, count);
  if (reading_ != nullptr) reading_->spend(count * sizeof(T), file_.name());
  std::vector<T> values(count);
  if (count == 0) return values;
  blame(variable, [&] { library_->get(place_of(variable), type, std::as_writable_bytes(std::span(values))); });
  return values;
}

std::vector<double> NetcdfDataset::numbers(const std::string& variable) const {
  return get<double>(variable, size(variable), Values::float64);
}

std::vector<double> NetcdfDataset::reals(const std::string& variable, std::size_t count) const {
  if (!at(variable).is_floating()) fail(variable, "it does not hold floating-point numbers");
  return get<double>(variable, count, Values::float64);
}

std::vector<std::int64_t> NetcdfDataset::integers(const std::string& variable, std::size_t count) const {
  return get<std::int64_t>(variable, count, Values::int64);
}

std::vector<std::string> NetcdfDataset::strings(const std::string& variable, std::size_t count) const {
  std::vector<std::string> rows(count);
  if (count == 0 || !has(variable)) return rows;
  const std::size_t width = size(variable) / count;
  const std::vector<char> text = get<char>(variable, count * width, Values::text);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view row(text.data() + i * width, width);
    rows[i] = to_utf8(trim(row.substr(0, row.find('\0'))));
  }
  return rows;
}

void NetcdfDataset::put(const std::string& variable, std::span<const double> values) {
  expect_size(variable, values.size());
  blame(variable, [&] {
    if (at(variable).type != NetcdfVariable::Type::float32) {
      return library_->put(place_of(variable), Values::float64, std::as_bytes(values));
    }
    // The library's own conversion refuses an infinity that the file already had.
    const std::vector<float> floats(values.begin(), values.end());
    library_->put(place_of(variable), Values::float32, std::as_bytes(std::span(floats)));
  });
}

void NetcdfDataset::save(std::ostream& out) {
  // The memory grows as the header is read, but a classic file keeps its layout.
  blame({}, [&] { library_->save(out, is_hdf5(file_.bytes) ? SIZE_MAX : file_.bytes.size()); });
}

}  // namespace planish::io
