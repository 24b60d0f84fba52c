#include "apps/python/options.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "smoothing/option_table.hpp"

namespace planish::python {
namespace {

using detail::OptionRow;
using detail::OptionType;

double read_value(const OptionRow& row, nb::handle value) {
  const std::string name(row.name);
  const auto refuse = [&](const char* kind) {
    return nb::type_error((name + " must be " + kind + ", not " + nb::repr(value).c_str()).c_str());
  };
  if (row.member.type == OptionType::choice) {
    if (!nb::isinstance<nb::str>(value)) throw refuse("a string");
    try {
      return row.choose(nb::cast<std::string>(value));
    } catch (const ArgumentError& error) {
      throw ArgumentError(name + ": " + error.what());
    }
  }
  if (row.member.type == OptionType::boolean) {
    if (value.equal(nb::bool_(true))) return 1;
    if (value.equal(nb::bool_(false))) return 0;
    throw refuse("True or False");
  }
  if (row.member.type == OptionType::integer) {
    int whole = 0;
    if (!nb::hasattr(value, "__index__") || !nb::try_cast(value, whole)) throw refuse("a 32-bit integer");
    return whole;
  }
  double real = 0;
  if (!nb::try_cast(value, real)) throw refuse("a number");
  return real;
}

bool is_alternative(const OptionRow& row, nb::handle value) {
  return row.alternative.member != nullptr && nb::isinstance<nb::str>(value) &&
         value.equal(nb::cast(row.alternative.word));
}

nb::object default_of(const OptionRow& row) {
  if (!row.shows_default()) return nb::none();
  const double value = row.default_value();
  if (row.member.type == OptionType::choice) return nb::cast(row.text(value));
  if (row.member.type == OptionType::boolean) return nb::cast(value != 0);
  return row.member.type == OptionType::integer ? nb::cast(static_cast<int>(value)) : nb::cast(value);
}

}  // namespace

Options read_options(const nb::dict& keywords) {
  Options options;
  for (const OptionRow& row : detail::option_table) {
    if (row.fallback.member != nullptr) options.*row.fallback.member = true;
  }
  for (const auto& [keyword, value] : keywords) {
    const auto name = nb::cast<std::string>(keyword);
    const OptionRow* row = detail::find_option(name);
    if (row == nullptr) throw nb::type_error(("unexpected keyword argument '" + name + "'").c_str());
    if (value.is_none() && !row->shows_default()) continue;
    if (row->fallback.member != nullptr) options.*row->fallback.member = false;
    if (is_alternative(*row, value)) {
      options.*row->alternative.member = true;
    } else {
      row->assign(options, read_value(*row, value));
    }
  }
  return options;
}

nb::list describe_options() {
  nb::list rows;
  for (const OptionRow& row : detail::option_table) {
    if (row.use == detail::OptionUse::progress || row.use == detail::OptionUse::library) continue;
    nb::dict described;
    described["keyword"] = row.name;
    described["default"] = default_of(row);
    described["choices"] = row.choices();
    described["alternative"] = row.alternative.word;
    described["help"] = row.full_help();
    rows.append(described);
  }
  return rows;
}

}  // namespace planish::python
