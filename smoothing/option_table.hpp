// The table of options, which drives `validate` and every front end.
//
// A new option is a member of Options and a row here. The build target `generate` then rewrites the files that list
// options, and the compiler and tests/c name the members that planish.h and planish.f90 lack.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "planish/smooth.hpp"

namespace planish::detail {

/// What an enumerator is called in options and reports.
struct Word {
  std::string_view text;
  bool askable = true;  ///< if not, only reports have it
};

/// In the order of the enumerators.
template <class Choice>
inline constexpr std::array<Word, 0> words_of{};
template <>
inline constexpr auto words_of<Backend> = std::to_array<Word>({{"auto"}, {"cpu"}, {"cuda"}});
template <>
inline constexpr auto words_of<Method> = std::to_array<Word>({{"optimize"}, {"laplacian"}, {"midpoint"}});
template <>
inline constexpr auto words_of<Target> =
    std::to_array<Word>({{"auto"}, {"shape"}, {"input"}, {"metric", false}, {"reference", false}, {"orthogonal"}});
template <>
inline constexpr auto words_of<Boundary> = std::to_array<Word>({{"fixed"}, {"slide"}});
template <>
inline constexpr auto words_of<Stop> =
    std::to_array<Word>({{"converged"}, {"sweep_limit"}, {"cancelled"}, {"work_limit"}});

enum class OptionType { boolean, integer, real, choice };

/// A member of Options. A double holds a value of any of their types exactly, so front ends need no templates.
struct OptionMember {
  OptionType type;
  double (*get)(const Options& options);
  void (*set)(Options& options, double value);  ///< takes only what the row `admits`
  std::span<const Word> words;
};

template <auto pointer, class Value = std::remove_reference_t<decltype(Options{}.*pointer)>>
inline constexpr OptionMember option_member{
    std::is_enum_v<Value>         ? OptionType::choice
    : std::is_same_v<Value, bool> ? OptionType::boolean
    : std::is_same_v<Value, int>  ? OptionType::integer
                                  : OptionType::real,
    [](const Options& options) { return static_cast<double>(options.*pointer); },
    [](Options& options, double value) { options.*pointer = static_cast<Value>(value); }, words_of<Value>};

/// The values that a number may have.
struct OptionRange {
  static constexpr double unbounded = std::numeric_limits<double>::max();

  double least = 0;
  double most = unbounded;
  bool below_most = false;   ///< `most` itself is out
  bool zero_is_off = false;  ///< 0 sets no limit; the command says that by leaving the option out, and refuses 0
  bool optional = false;     ///< NaN, the default, stands for no value; the front ends leave the option out instead
};

/// A boolean of Options that the front ends set by a word in place of the row's number.
struct OptionAlternative {
  std::string_view word{};
  std::string_view name{};
  bool Options::*member = nullptr;
};

/// A boolean of Options that the front ends set unless the row is given a value. C++ and C leave it to the caller.
struct OptionFallback {
  std::string_view name{};
  bool Options::*member = nullptr;
};

enum class OptionUse {
  always,
  smoothing,  ///< measuring has no use for it
  progress,   ///< it goes with a callback, which the service and the ParaView panel do not offer
  library,    ///< the command and the service decide it themselves, and the ParaView panel has no use for it
};

struct OptionRow {
  std::string_view name;  ///< of the member and the Python keyword; a flag has dashes for the underscores
  OptionMember member;
  std::string_view group;     ///< its heading in the help
  std::string_view symbol{};  ///< what the help calls a number
  OptionRange range{};
  OptionUse use = OptionUse::always;
  OptionAlternative alternative{};
  OptionFallback fallback{};
  std::string_view help;

  [[nodiscard]] double default_value() const { return member.get({}); }
  /// Whether giving `default_value` is the same as leaving the option out of a front end.
  [[nodiscard]] bool shows_default() const { return !range.optional && fallback.member == nullptr; }
  [[nodiscard]] bool admits(double value) const;
  /// Completes "must be": "from 0 to under 180", "one of fixed, slide".
  [[nodiscard]] std::string allowed() const;
  /// The help for the libraries, which take a 0 that the command does not.
  [[nodiscard]] std::string full_help() const {
    return std::string(help) + (range.zero_is_off ? "; 0 sets no limit" : "");
  }
  /// Checks and sets the value. Throws ArgumentError.
  void assign(Options& options, double value) const;

  /// The words that can be asked for.
  [[nodiscard]] std::vector<std::string_view> choices() const;
  /// The value of a choice's word. Throws ArgumentError.
  [[nodiscard]] double choose(std::string_view word) const;
  /// A choice's word, or else the number in the fewest digits.
  [[nodiscard]] std::string text(double value) const;
};

// clang-format off
inline constexpr OptionRow option_table[] = {
    {.name = "method", .member = option_member<&Options::method>, .group = "Aim", .use = OptionUse::smoothing,
     .help = "How a node is moved"},
    {.name = "target", .member = option_member<&Options::target>, .group = "Aim",
     .help = "Without a metric: auto keeps layers, grading and angles, and makes other cells regular; input keeps "
             "more and moves less; shape makes every cell regular; orthogonal, which auto means for a UGRID file, "
             "is for solvers that use circumcentres"},
    {.name = "metric_scale", .member = option_member<&Options::metric_scale>, .group = "Aim", .symbol = "X",
     .range = {.least = 1e-30, .most = 1e30}, .alternative = {"fit", "fit_metric", &Options::fit_metric},
     .fallback = {"fit_far_metric", &Options::fit_far_metric},
     .help = "Multiply the edge lengths that the metric asks for by this, or fit them to the mesh's cell count. "
             "Left out, they are fitted if they ask for under half or over twice the cells"},
    {.name = "lonlat", .member = option_member<&Options::lonlat>, .group = "Aim",
     .help = "Coordinates are degrees: measure shape on the sphere, and sizes in metres"},
    {.name = "z_as_field", .member = option_member<&Options::z_as_field>, .group = "Aim",
     .help = "z is a height over the xy plane: measure the xy projection, and resample z where nodes move"},

    {.name = "boundary", .member = option_member<&Options::boundary>, .group = "Constraints",
     .help = "Whether nodes slide along boundaries and region interfaces"},
    {.name = "corner_angle", .member = option_member<&Options::corner_angle>, .group = "Constraints", .symbol = "DEG",
     .range = {.most = 180, .below_most = true},
     .help = "A sliding boundary that turns by more degrees than this has a corner"},
    {.name = "feature_angle", .member = option_member<&Options::feature_angle>, .group = "Constraints", .symbol = "DEG",
     .range = {.most = 180, .below_most = true},
     .help = "On a curved surface, an edge whose cells turn by more degrees than this acts as a boundary"},
    {.name = "max_deviation", .member = option_member<&Options::max_deviation>, .group = "Constraints", .symbol = "F",
     .range = {.least = 1e-9, .most = 1}, .use = OptionUse::smoothing,
     .help = "Keep a curved surface within this many edge lengths of the input's, local or mean, whichever is less"},
    {.name = "max_move", .member = option_member<&Options::max_move>, .group = "Constraints", .symbol = "F",
     .range = {.zero_is_off = true}, .use = OptionUse::smoothing,
     .help = "Move no node farther than this many times its mean input edge length"},
    {.name = "only_below", .member = option_member<&Options::only_below>, .group = "Constraints", .symbol = "Q",
     .range = {.most = 1, .zero_is_off = true}, .use = OptionUse::smoothing,
     .help = "Move only the nodes round cells that score under this against their target, as few as will do"},
    {.name = "flip", .member = option_member<&Options::flip>, .group = "Constraints", .use = OptionUse::smoothing,
     .help = "Also flip edges between triangles, which gives cells other nodes"},

    {.name = "sweeps", .member = option_member<&Options::sweeps>, .group = "Stopping", .symbol = "N",
     .use = OptionUse::smoothing, .help = "The most sweeps to make, in each of which every node may move once"},
    {.name = "tolerance", .member = option_member<&Options::tolerance>, .group = "Stopping", .symbol = "T",
     .range = {.most = 1, .below_most = true}, .use = OptionUse::smoothing,
     .help = "Stop when the relative gain falls below this; 0 runs to the cap"},

    {.name = "backend", .member = option_member<&Options::backend>, .group = "Hardware",
     .help = "Where the work runs; auto takes the GPU when the job repays starting it"},
    {.name = "threads", .member = option_member<&Options::threads>, .group = "Hardware", .symbol = "N",
     .help = "CPU threads; 0 takes all cores"},
    {.name = "device", .member = option_member<&Options::device>, .group = "Hardware", .symbol = "N",
     .help = "Which GPU"},

    {.name = "every", .member = option_member<&Options::every>, .group = "Pictures", .symbol = "N",
     .range = {.least = 1}, .use = OptionUse::progress, .help = "Sweeps between frames, or reports of progress"},

    {.name = "no_data", .member = option_member<&Options::no_data>, .group = "Output", .symbol = "X",
     .range = {.least = -OptionRange::unbounded, .optional = true},
     .help = "A field value that marks missing data, and is not interpolated. It replaces the usual ones: -99999, "
             "-9999, and 1e30 or more in size"},
    {.name = "assess", .member = option_member<&Options::assess>, .group = "Output", .use = OptionUse::library,
     .help = "Also measure what a solver feels, and what changed"},
};
// clang-format on

/// Null if there is no such option.
const OptionRow* find_option(std::string_view name);

}  // namespace planish::detail
