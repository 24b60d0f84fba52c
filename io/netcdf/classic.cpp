// The grammar is that of https://docs.unidata.ucar.edu/netcdf-c/current/file_format_specifications.html
#include "io/netcdf/classic.hpp"

#include <bit>

#include "io/scanner.hpp"

namespace planish::io {
namespace {

std::size_t padded_to_four(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

class ClassicHeader {
 public:
  explicit ClassicHeader(const InputFile& file) : in_(file.bytes, file.name()), size_(file.bytes.size()) {
    in_.binary = true;
    in_.swapped = std::endian::native == std::endian::little;
    version_ = static_cast<unsigned char>(in_.take(4, what).back());
  }

  std::size_t run() {
    const std::size_t records = number();
    for (std::size_t left = list("dimensions"); left > 0; --left) {
      name();
      lengths_.push_back(number());
    }
    attributes();
    std::vector<Variable> variables(list("variables"));
    for (Variable& each : variables) each = variable();
    check_data(variables, records);
    return in_.position();
  }

 private:
  static constexpr const char* what = "the netCDF header";

  struct Variable {
    std::string_view name;
    bool in_records = false;
    std::size_t bytes = 1;  ///< in each record, or in all
    std::size_t begin = 0;
  };

  std::size_t number(bool wide) {
    return in_.checked(wide ? in_.number<std::int64_t>(what) : in_.number<std::uint32_t>(what), 0, "things");
  }
  std::size_t number() { return number(version_ == 5); }
  std::size_t count(std::size_t least_bytes, std::string_view things) {
    return in_.checked(static_cast<std::int64_t>(number()), least_bytes, things);
  }
  std::size_t list(std::string_view things) {
    in_.take(4, what);
    return count(8, things);
  }

  std::string_view name() {
    constexpr std::size_t longest = 256;
    const std::size_t length = number();
    if (length == 0 || length > longest) in_.fail(cat("a name cannot have ", length, " bytes"));
    return in_.take(padded_to_four(length), what).substr(0, length);
  }

  std::size_t type_bytes() {
    constexpr std::size_t bytes[] = {1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const std::size_t type = number(false);
    if (type == 0 || type > std::size(bytes)) in_.fail(cat("the type ", type, " is unknown"));
    return bytes[type - 1];
  }

  void attributes() {
    for (std::size_t left = list("attributes"); left > 0; --left) {
      name();
      const std::size_t bytes = type_bytes();
      in_.take(padded_to_four(bytes * count(bytes, "values")), what);
    }
  }

  /// Stops just beyond the file's size.
  [[nodiscard]] std::size_t times(std::size_t a, std::size_t b) const {
    return a != 0 && b > size_ / a ? size_ + 1 : a * b;
  }

  Variable variable() {
    Variable found{name()};
    for (std::size_t left = count(4, "dimensions"); left > 0; --left) {
      const std::size_t id = number();
      if (id >= lengths_.size()) in_.fail(cat("there is no dimension ", id));
      found.in_records |= lengths_[id] == 0;
      found.bytes = times(found.bytes, std::max<std::size_t>(lengths_[id], 1));
    }
    attributes();
    found.bytes = times(found.bytes, type_bytes());
    number();
    found.begin = number(version_ != 1);
    return found;
  }

  void check_data(const std::vector<Variable>& variables, std::size_t records) const {
    const bool alone = std::ranges::count(variables, true, &Variable::in_records) == 1;
    std::size_t record_bytes = 0;
    for (const Variable& each : variables) {
      if (each.in_records) record_bytes += alone ? each.bytes : padded_to_four(each.bytes);
    }
    const auto first_in_records = std::ranges::find(variables, true, &Variable::in_records);
    for (const Variable& each : variables) {
      // Without records the library still pads a file up to where they would begin.
      if (each.in_records && records == 0 && first_in_records->begin <= size_) continue;
      if (each.begin + (each.in_records ? times(records - 1, record_bytes) : 0) + each.bytes <= size_) continue;
      in_.fail(cat("the variable ", quote(each.name), " ends outside the file, which is damaged or cut short"));
    }
  }

  Scanner in_;
  std::size_t size_;
  int version_ = 0;
  std::vector<std::size_t> lengths_;  ///< of the dimensions; 0 for that of the records
};

}  // namespace

std::size_t screen_classic_netcdf(const InputFile& file) { return ClassicHeader(file).run(); }

}  // namespace planish::io
