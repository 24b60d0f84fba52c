#include "io/netcdf/library.hpp"

// clang-format off
#include <netcdf.h>
#include <netcdf_mem.h>
// clang-format on

#include <cstdlib>
#include <cstring>
#include <ostream>
#include <system_error>

#include "io/text.hpp"

namespace planish::io {
namespace {

using Values = NetcdfLibrary::Values;

struct Request {
  enum class Verb { get, put, save };
  Verb verb{};
  Values type{};
  std::size_t variable = 0;
  std::size_t bytes = 0;
};

/// Takes a header from the child to the parent. Both run the same calls, so they agree on the layout.
struct Courier {
  const Channel& channel;
  bool sends;
  std::size_t budget = SIZE_MAX;  ///< of bytes, since a child that has gone wrong may say anything

  void bytes(void* data, std::size_t count) const { sends ? channel.send(data, count) : channel.receive(data, count); }
  template <class List>
  void length(List& list) {
    std::size_t count = list.size();
    bytes(&count, sizeof count);
    if (count > budget / sizeof list[0]) throw Channel::Broken();
    budget -= count * sizeof list[0];
    list.resize(count);
  }
  template <class... Parts>
  void operator()(Parts&... parts) {
    (carry(parts), ...);
  }

  template <class Number>
  void carry(Number& number) {
    static_assert(std::is_scalar_v<Number>);
    bytes(&number, sizeof number);
  }
  template <class T>
  void carry(std::vector<T>& list) {
    length(list);
    for (T& each : list) carry(each);
  }
  void carry(std::string& text) { length(text), bytes(text.data(), text.size()); }
  void carry(NetcdfDimension& it) { (*this)(it.name, it.length); }
  void carry(NetcdfAttribute& it) { (*this)(it.name, it.text); }
  void carry(NetcdfVariable& it) { (*this)(it.name, it.type, it.default_fill, it.dimensions, it.attributes); }
  void carry(NetcdfHeader& it) { (*this)(it.dimensions, it.variables, it.groups); }
};

/// The child's side. It frees nothing, since it ends with the file.
class Server {
 public:
  Server(const Channel& channel, Allowance& allowance) : channel_(channel), allowance_(allowance) {}

  [[noreturn]] void run(std::string_view file, bool writable) {
    NetcdfHeader header;
    answer(file.size(), [&] { open(file, writable), header = describe(); });
    Courier{channel_, true}(header);
    for (Request request;;) {
      channel_.receive(&request, sizeof request);
      if (request.verb == Request::Verb::save) {
        save();
      } else {
        move_values(request);
      }
    }
  }

 private:
  struct Status {
    int code;
  };
  static void check(int code) {
    if (code != NC_NOERR) throw Status{code};
  }

  void answer(std::size_t bytes, const std::function<void()>& work) {
    int code = NC_NOERR;
    allowance_.spend(bytes, [&] {
      try {
        work();
      } catch (const Status& status) {
        code = status.code;
      }
    });
    channel_.send(&code, sizeof code);
  }

  void open(std::string_view file, bool writable) {
    constexpr const char* name = "planish";
    if (!writable) return check(nc_open_mem(name, NC_NOWRITE, file.size(), const_cast<char*>(file.data()), &id_));
    NC_memio copy{file.size(), std::malloc(file.size()), 0};  // the library takes it over
    if (copy.memory == nullptr) return check(NC_ENOMEM);
    std::memcpy(copy.memory, file.data(), copy.size);
    check(nc_open_memio(name, NC_WRITE, &copy, &id_));
  }

  /// `list(count, ids)` gives either, as the library's functions do.
  template <class List>
  static std::vector<int> ids(const List& list) {
    int count = 0;
    check(list(&count, nullptr));
    std::vector<int> found(count);
    check(list(&count, found.data()));
    return found;
  }

  static bool is_number(nc_type type) { return type >= NC_BYTE && type <= NC_UINT64 && type != NC_CHAR; }

  [[nodiscard]] NetcdfDimension dimension(int id) const {
    char name[NC_MAX_NAME + 1] = {};
    std::size_t length = 0;
    check(nc_inq_dim(id_, id, name, &length));
    return {name, length};
  }

  [[nodiscard]] NetcdfAttribute attribute(int variable, int index) const {
    char name[NC_MAX_NAME + 1] = {};
    nc_type type = NC_NAT;
    std::size_t length = 0;
    check(nc_inq_attname(id_, variable, index, name));
    check(nc_inq_att(id_, variable, name, &type, &length));
    std::string text;
    if (type == NC_CHAR) {
      text.resize(length);
      check(nc_get_att_text(id_, variable, name, text.data()));
    } else if (type == NC_STRING && length != 0) {
      std::vector<char*> strings(length);
      check(nc_get_att_string(id_, variable, name, strings.data()));
      for (const char* each : strings) text += cat(each == nullptr ? "" : each, ' ');
    } else if (is_number(type) && length != 0) {
      std::vector<double> numbers(length);
      check(nc_get_att_double(id_, variable, name, numbers.data()));
      text = cat(numbers[0]);
    }
    return {name, text.substr(0, text.find('\0'))};
  }

  [[nodiscard]] NetcdfVariable variable(int id) const {
    using Type = NetcdfVariable::Type;
    // clang-format off
    constexpr double fills[] = {0, NC_FILL_BYTE, 0, NC_FILL_SHORT, NC_FILL_INT, NC_FILL_FLOAT, NC_FILL_DOUBLE,
        NC_FILL_UBYTE, NC_FILL_USHORT, NC_FILL_UINT, static_cast<double>(NC_FILL_INT64),
        static_cast<double>(NC_FILL_UINT64)};
    // clang-format on
    char name[NC_MAX_NAME + 1] = {};
    nc_type type = NC_NAT;
    int attributes = 0;
    check(nc_inq_var(id_, id, name, &type, nullptr, nullptr, &attributes));
    NetcdfVariable found;
    found.name = name;
    if (is_number(type)) {
      found.type = type == NC_FLOAT ? Type::float32 : type == NC_DOUBLE ? Type::float64 : Type::integer;
      found.default_fill = fills[type];
    }
    const auto list = [&](int* count, int* all) { return nc_inq_var(id_, id, nullptr, nullptr, count, all, nullptr); };
    for (const int each : ids(list)) found.dimensions.push_back(dimension(each));
    for (int index = 0; index < attributes; ++index) found.attributes.push_back(attribute(id, index));
    return found;
  }

  NetcdfHeader describe() {
    NetcdfHeader header;
    for (const int id : ids([&](int*count, int*all) { return nc_inq_dimids(id_, count, all, 0); })) {
      header.dimensions.push_back(dimension(id));
    }
    variables_ = ids([&](int* count, int* all) { return nc_inq_varids(id_, count, all); });
    for (const int id : variables_) header.variables.push_back(variable(id));
    for (const int id : ids([&](int*count, int*all) { return nc_inq_grps(id_, count, all); })) {
      char name[NC_MAX_NAME + 1] = {};
      check(nc_inq_grpname(id, name));
      header.groups.emplace_back(name);
    }
    return header;
  }

  void move_values(const Request& request) {
    const int id = variables_.at(request.variable);
    const bool puts = request.verb == Request::Verb::put;
    std::vector<std::byte> values;
    bool got = false;
    answer(request.bytes, [&] {
      values.resize(request.bytes);
      if (puts) channel_.receive(values.data(), values.size());
      const auto call = [&]<class T>(int (*get)(int, int, T*), int (*put)(int, int, const T*)) {
        T* data = reinterpret_cast<T*>(values.data());
        check(puts ? put(id_, id, data) : get(id_, id, data));
      };
      if (request.type == Values::text) call(nc_get_var_text, nc_put_var_text);
      if (request.type == Values::int64) call(nc_get_var_longlong, nc_put_var_longlong);
      if (request.type == Values::float32) call(nc_get_var_float, nc_put_var_float);
      if (request.type == Values::float64) call(nc_get_var_double, nc_put_var_double);
      got = !puts;
    });
    if (got) channel_.send(values.data(), values.size());
  }

  void save() {
    NC_memio result{};
    answer(0, [&] { check(nc_close_memio(id_, &result)); });
    channel_.send(&result.size, sizeof result.size);
    channel_.send(result.memory, result.size);
  }

  const Channel& channel_;
  Allowance& allowance_;
  int id_ = -1;
  std::vector<int> variables_;
};

/// The parent's side of one call: it asks, and reads the rest of the answer if the status is good.
void converse(const Channel& channel, const std::function<void()>& ask, const std::function<void()>& read) {
  try {
    ask();
    int code = NC_NOERR;
    channel.receive(&code, sizeof code);
    if (code != NC_NOERR) throw NetcdfLibrary::Failure{nc_strerror(code)};
    read();
  } catch (const Channel::Broken&) {
    throw NetcdfLibrary::Failure{"the netCDF library crashed on it or ran out of time or memory, so it may be damaged"};
  }
}

ChildProcess start(std::string_view bytes, bool writable) {
  // Starting up reads the library's settings and takes locks, which a child must not do.
  [[maybe_unused]] static const int started = nc_initialize();
  try {
    return ChildProcess(
        [&](const Channel& parent, Allowance& allowance) { Server(parent, allowance).run(bytes, writable); });
  } catch (const std::system_error& error) {
    throw NetcdfLibrary::Failure{cat("no process can be started for the netCDF library: ", error.code().message())};
  }
}

}  // namespace

NetcdfLibrary::NetcdfLibrary(std::string_view bytes, bool writable) : child_(start(bytes, writable)) {
  // The four bytes of a dimension's id become its name and length.
  constexpr std::size_t most_growth = 16;
  Courier courier{child_.channel(), false, most_growth * bytes.size()};
  converse(
      courier.channel, [] {}, [&] { courier(header_); });
}

void NetcdfLibrary::get(std::size_t variable, Values type, std::span<std::byte> values) const {
  const Channel& channel = child_.channel();
  const Request request{Request::Verb::get, type, variable, values.size()};
  converse(
      channel, [&] { channel.send(&request, sizeof request); }, [&] { channel.receive(values.data(), values.size()); });
}

void NetcdfLibrary::put(std::size_t variable, Values type, std::span<const std::byte> values) {
  const Channel& channel = child_.channel();
  const Request request{Request::Verb::put, type, variable, values.size()};
  const auto ask = [&] { channel.send(&request, sizeof request), channel.send(values.data(), values.size()); };
  converse(channel, ask, [] {});
}

void NetcdfLibrary::save(std::ostream& out, std::size_t most_bytes) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  const Channel& channel = child_.channel();
  const Request request{Request::Verb::save};
  const auto copy = [&] {
    std::size_t left = 0;
    channel.receive(&left, sizeof left);
    std::string piece;
    for (left = std::min(left, most_bytes); left > 0; left -= piece.size()) {
      piece.resize(std::min(left, piece_bytes));
      channel.receive(piece.data(), piece.size());
      out << piece;
    }
  };
  converse(
      channel, [&] { channel.send(&request, sizeof request); }, copy);
}

}  // namespace planish::io
