#include "io/netcdf/dataset.hpp"

// clang-format off
#include <netcdf.h>
#include <netcdf_mem.h>
// clang-format on

#include <cstdlib>
#include <cstring>
#include <memory>
#include <ostream>
#include <utility>

#include "io/formats.hpp"
#include "io/netcdf/classic.hpp"

namespace planish::io {
namespace {

constexpr const char* name_in_memory = "planish";
/// The library reads a classic header so much at a time, and fails if that passes the end of a small file.
constexpr std::size_t header_chunk = 4096;
/// Deflate packs no more than about so many bytes into one.
constexpr std::size_t best_packing = 1032;

std::mutex& netcdf_mutex() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace

NetcdfDataset::NetcdfDataset(const InputFile& file, Reading& reading)
    : lock_(netcdf_mutex()), file_(file), reading_(&reading) {
  if (!is_hdf5(file.bytes) && !is_netcdf(file.bytes)) file.fail("byte 0: the file is not netCDF");
  // HDF5 follows links and takes data from other files without asking.
  if (is_hdf5(file.bytes) && !reading.options.follow_references) {
    file.fail("a netCDF-4 file can refer to others, and only single files are read here; `nccopy -k cdf5` converts it");
  }
  if (is_netcdf(file.bytes) && screen_classic_netcdf(file) + header_chunk > file.bytes.size()) {
    padded_ = file.bytes + std::string(header_chunk, '\0');
  }
  const std::string& bytes = padded_.empty() ? file.bytes : padded_;
  check(nc_open_mem(name_in_memory, NC_NOWRITE, bytes.size(), const_cast<char*>(bytes.data()), &id_), {});
}

NetcdfDataset::NetcdfDataset(const InputFile& file) : lock_(netcdf_mutex()), file_(file) {
  NC_memio copy{file.bytes.size(), std::malloc(file.bytes.size()), 0};  // the library takes it over
  if (copy.memory == nullptr) throw std::bad_alloc();
  std::memcpy(copy.memory, file.bytes.data(), copy.size);
  check(nc_open_memio(name_in_memory, NC_WRITE, &copy, &id_), {});
}

NetcdfDataset::~NetcdfDataset() {
  if (id_ >= 0) nc_close(id_);
}

void NetcdfDataset::fail(const std::string& variable, std::string_view cause) const {
  file_.fail(cat(variable.empty() ? "the netCDF header" : "the variable " + quote(variable), ": ", cause));
}

void NetcdfDataset::check(int status, const std::string& variable) const {
  if (status != NC_NOERR) fail(variable, nc_strerror(status));
}

std::size_t NetcdfDataset::dimension(const std::string& name) const {
  int id = 0;
  std::size_t length = 0;
  if (nc_inq_dimid(id_, name.c_str(), &id) == NC_NOERR) check(nc_inq_dimlen(id_, id, &length), {});
  return length;
}

bool NetcdfDataset::has(const std::string& variable) const {
  int id = 0;
  return nc_inq_varid(id_, variable.c_str(), &id) == NC_NOERR;
}

int NetcdfDataset::id_of(const std::string& variable) const {
  int id = 0;
  check(nc_inq_varid(id_, variable.c_str(), &id), variable);
  return id;
}

std::size_t NetcdfDataset::size(const std::string& variable) const {
  int rank = 0;
  check(nc_inq_varndims(id_, id_of(variable), &rank), variable);
  std::vector<int> dimensions(rank);
  check(nc_inq_vardimid(id_, id_of(variable), dimensions.data()), variable);
  const std::size_t most = file_.bytes.size() * (is_hdf5(file_.bytes) ? best_packing / sizeof(float) : 1);
  std::size_t count = 1;
  for (const int id : dimensions) {
    std::size_t length = 0;
    check(nc_inq_dimlen(id_, id, &length), variable);
    if (count != 0 && length > most / count) fail(variable, "its values cannot fit in a file of this size");
    count *= length;
  }
  return count;
}

int NetcdfDataset::type_of(const std::string& variable) const {
  nc_type type = NC_NAT;
  check(nc_inq_vartype(id_, id_of(variable), &type), variable);
  return type;
}

bool NetcdfDataset::holds_floats(const std::string& variable) const { return type_of(variable) == NC_FLOAT; }

std::string NetcdfDataset::attribute(const std::string& variable, const char* name) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(id_, id_of(variable), name, &type, &length) != NC_NOERR) return {};
  std::string text;
  if (type == NC_CHAR) {
    text.resize(length);
    check(nc_get_att_text(id_, id_of(variable), name, text.data()), variable);
  } else if (type == NC_STRING && length == 1) {
    char* string = nullptr;
    check(nc_get_att_string(id_, id_of(variable), name, &string), variable);
    if (string != nullptr) text = string;
    nc_free_string(1, &string);
  }
  return text.substr(0, text.find('\0'));
}

void NetcdfDataset::expect_size(const std::string& variable, std::size_t count) const {
  if (size(variable) != count) fail(variable, cat("it has ", size(variable), " values, not ", count));
}

template <class T, class Get>
std::vector<T> NetcdfDataset::get(const std::string& variable, std::size_t count, Get getter) const {
  expect_size(variable, count);
  if (reading_ != nullptr) reading_->spend(count * sizeof(T), file_.name());
  std::vector<T> values(count);
  if (count != 0) check(getter(id_, id_of(variable), values.data()), variable);
  return values;
}

std::vector<double> NetcdfDataset::reals(const std::string& variable, std::size_t count) const {
  if (!holds_floats(variable) && type_of(variable) != NC_DOUBLE)
    fail(variable, "it does not hold floating-point numbers");
  return get<double>(variable, count, nc_get_var_double);
}

std::vector<std::int64_t> NetcdfDataset::integers(const std::string& variable, std::size_t count) const {
  const std::vector<long long> values = get<long long>(variable, count, nc_get_var_longlong);
  return {values.begin(), values.end()};
}

std::vector<std::string> NetcdfDataset::strings(const std::string& variable, std::size_t count) const {
  std::vector<std::string> rows(count);
  if (count == 0 || !has(variable)) return rows;
  const std::size_t width = size(variable) / count;
  const std::vector<char> text = get<char>(variable, count * width, nc_get_var_text);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view row(text.data() + i * width, width);
    rows[i] = to_utf8(trim(row.substr(0, row.find('\0'))));
  }
  return rows;
}

void NetcdfDataset::put(const std::string& variable, std::span<const double> values) {
  expect_size(variable, values.size());
  check(nc_put_var_double(id_, id_of(variable), values.data()), variable);
}

void NetcdfDataset::save(std::ostream& out) {
  NC_memio result{};
  const int status = nc_close_memio(std::exchange(id_, -1), &result);
  const std::unique_ptr<char, decltype(&std::free)> bytes(static_cast<char*>(result.memory), std::free);
  check(status, {});
  // The memory grows as the header is read, but a classic file keeps its layout.
  out << std::string_view(bytes.get(), result.size).substr(0, is_hdf5(file_.bytes) ? result.size : file_.bytes.size());
}

}  // namespace planish::io
