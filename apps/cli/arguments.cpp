#include "apps/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <memory>
#include <set>
#include <sstream>

#include "apps/common/files.hpp"
#include "apps/common/number.hpp"
#include "io/formats.hpp"
#include "io/text.hpp"

namespace planish::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t help_column = 30;
constexpr const char* exit_statuses =
    "Exit status: 0 done; 1 failed, nothing written; 2 bad usage; 3 done, but the mesh has inverted cells;\n"
    "4 done, but a figure misses --require.";

/// Breaks the text into lines that fit beside the options' names on a screen of 100 columns.
std::string wrapped(std::string_view text) {
  constexpr std::size_t width = 100 - help_column;
  std::string result(text);
  for (std::size_t start = 0; result.size() - start > width; ++start) {
    start = result.rfind(' ', start + width);
    result[start] = '\n';
  }
  return result;
}

/// Offers a setting, and collects what is given for it in `words`.
void offer(CLI::App& command, const Setting& setting, Words& words) {
  const std::string& name = setting.name;
  CLI::Option* option = setting.is_switch() ? command.add_flag("--" + name)
                                            : command.add_option("--" + name)->type_name(setting.syntax());
  const std::string usual = setting.default_word.empty() ? "" : " (default: " + setting.default_word + ")";
  option->description(wrapped(std::string(setting.help) + usual))->group(std::string(setting.group))->take_all();
  option->each([&words, name](const std::string& value) { words.emplace_back(name, value); });
}

CLI::Option* add_path(CLI::App& command, const std::string& names, const std::string& kind, fs::path& path,
                      std::string_view help) {
  const auto set = [&path, names](const std::string& word) {
    if (word.empty()) throw ArgumentError(names + ": the name is empty");
    if (word == "-") throw ArgumentError(names + ": give a file's name; '-' does not stand for a standard stream here");
    path = word;
  };
  return command.add_option_function<std::string>(names, set, wrapped(help))->type_name(kind);
}

/// Triangle's two files are one mesh, and a pattern such as "mesh.*" names both.
std::vector<fs::path> inputs_named(const std::vector<std::string>& names) {
  std::vector<fs::path> inputs;
  std::set<fs::path> partners;
  for (const std::string& name : names) {
    if (name == "-") throw ArgumentError("INPUT: give a file's name, or /dev/stdin, in place of '-'");
    if (partners.contains(name)) continue;
    const std::string extension = io::extension_of(inputs.emplace_back(name));
    if (extension == ".node") partners.insert(io::sibling(name, ".ele"));
    if (extension == ".ele") partners.insert(io::sibling(name, ".node"));
  }
  return inputs;
}

Box parse_zoom(const std::string& text) try {
  std::vector<std::string> words;
  boost::split(words, text, [](char letter) { return letter == ','; });
  if (words.size() != 4) throw ArgumentError("give four numbers, as XMIN,YMIN,XMAX,YMAX");
  const auto number = [&words](std::size_t place) { return parse_number<double>(io::trim(words[place])); };
  const Box box{{number(0), number(1)}, {number(2), number(3)}};
  if (box.size().x <= 0 || box.size().y <= 0) throw ArgumentError("XMIN must be below XMAX, and YMIN below YMAX");
  if (!std::isfinite(box.size().x + box.size().y)) throw ArgumentError("the box is too large");
  return box;
} catch (const ArgumentError& error) {
  throw ArgumentError(std::string("--zoom: ") + error.what());
}

CLI::App& add_file_command(CLI::App& app, Task task, Arguments& arguments, Words& words) {
  CLI::App& command = task == Task::smooth ? *app.add_subcommand("smooth", "Move nodes so that cells get better")
                                           : *app.add_subcommand("quality", "Measure meshes and move nothing");
  const auto set_inputs = [&arguments](const std::vector<std::string>& names) {
    arguments.inputs = inputs_named(names);
  };
  command.add_option_function<std::vector<std::string>>("INPUT", set_inputs)
      ->description(
          "VTK, Gmsh, Medit, SU2, ADCIRC, SCHISM, SMS, UGRID, Selafin, Triangle, FreeFEM, STL, OBJ, PLY, OFF, Abaqus "
          "or Exodus II")
      ->type_name("")
      ->expected(1, -1)
      ->required();
  add_path(command, "-o,--output", "FILE", arguments.output,
           task == Task::smooth ? "The result: .vtu, .vtp, .vtk or the input's own format. May be the input"
                                : "A .vtu, .vtp or .vtk copy with the cell array planish_quality");
  command.add_flag("--json", arguments.json, "Print one JSON object in place of the summary");
  command.add_flag("-q,--quiet", arguments.quiet, "Print no summary, progress or warnings");
  for (const Setting& setting : all_settings()) {
    if (setting.is_flag_of(task)) offer(command, setting, words);
  }
  command.callback([&arguments, task] {
    arguments.command = Command::files;
    arguments.settings.task = task;
  });
  return command;
}

void add_smooth(CLI::App& app, Arguments& arguments, Words& words) {
  CLI::App& command = add_file_command(app, Task::smooth, arguments, words);
  CLI::Option* batch =
      add_path(command, "--out-dir", "DIR", arguments.out_dir, "Write each of many inputs here, under its own name");
  CLI::Option* history = add_path(command, "--history", "FILE.pvd", arguments.history, "Frames that play in ParaView");
  command.get_option("--every")->needs(history);
  history->group("Pictures")->excludes(batch);
  CLI::Option* plot =
      add_path(command, "--plot", "FILE.svg", arguments.plot, "Before and after, with histograms and the worst cells");
  plot->group("Pictures")->excludes(batch);
  const auto set_zoom = [&arguments](const std::string& text) { arguments.zoom = parse_zoom(text); };
  command.add_option_function<std::string>("--zoom", set_zoom, "Plot only this box. A thin one is stretched")
      ->type_name("XMIN,YMIN,XMAX,YMAX")
      ->group("Pictures")
      ->needs(plot);
  batch->excludes("--output");
  for (const Setting& setting : all_settings()) {
    if (setting.batch_only) command.get_option("--" + setting.name)->needs(batch);
  }
}

void add_serve(CLI::App& app, Arguments& arguments, Words& words) {
  CLI::App& command = *app.add_subcommand("serve", "Keep the GPU warm behind an HTTP interface");
  ServiceConfig& config = arguments.service;
  command.add_option("--host", config.host, "The IP address to listen on (default: 127.0.0.1)")->type_name("ADDRESS");
  command.add_option("--port", config.port, "0 takes a free one (default: 8750)")->type_name("N");
  add_path(command, "--token-file", "FILE", config.token_file,
           "Holds the bearer token that requests must carry; else $PLANISH_TOKEN does. Needed off loopback");
  const auto limit = [&command](const char* name, auto& value, const char* kind, const char* help) {
    return command.add_option(name, value, wrapped(help))->type_name(kind)->group("Limits");
  };
  const CLI::Validator size = CLI::AsSizeValue(false).description("");
  limit("--max-body", config.max_body, "SIZE", "The largest upload (default: 256M)")->transform(size);
  limit("--max-mesh", config.max_mesh, "SIZE", "The most that an upload may decode to (default: 1G)")->transform(size);
  limit("--jobs", config.jobs, "N", "Jobs that run at once (default: 2)");
  limit("--queue", config.queue, "N", "Jobs that may wait for their turn (default: 16)");
  limit("--timeout", config.timeout, "SECONDS", "For the upload, the job and the download, each (default: 120)");
  for (const Setting& setting : all_settings()) {
    if (setting.is_hardware()) offer(command, setting, words);
  }
  command.footer("POST /v1/smooth, POST /v1/quality, GET /v1/health. SIGTERM finishes the jobs in hand, then exits.");
  command.callback([&arguments] { arguments.command = Command::serve; });
}

void check_extension(const std::string& option, const fs::path& path, const std::vector<std::string>& allowed) {
  if (!path.empty() && std::ranges::count(allowed, io::extension_of(path)) == 0) {
    throw ArgumentError(option + ": " + path.string() + " does not end in " + CLI::detail::join(allowed, " or "));
  }
}

/// For a file that lists others, which take its name.
void check_utf8(const std::string& option, const fs::path& path) {
  if (const std::string name = path.filename(); name != io::printable(name))
    throw ArgumentError(option + ": a " + io::extension_of(path) + " file cannot hold a name that is not UTF-8 text");
}

void check_files(const Arguments& arguments) {
  const bool smoothing = arguments.settings.task == Task::smooth;
  if (smoothing && arguments.inputs.size() > 1 && arguments.out_dir.empty()) {
    throw ArgumentError("give one input and -o OUTPUT, or many inputs and --out-dir DIR");
  }
  if (arguments.inputs.size() > 1 && !arguments.output.empty()) {
    throw ArgumentError("--output: an annotated copy is made of one input at a time");
  }
  if (arguments.inputs.size() > 1 && !arguments.settings.read.companions.empty()) {
    throw ArgumentError("--companion: a companion belongs to one mesh, so give one input at a time");
  }
  if (smoothing && arguments.output.empty() && arguments.out_dir.empty()) {
    throw ArgumentError("say where the result goes, with -o OUTPUT or --out-dir DIR");
  }
  if (!smoothing) check_extension("--output", arguments.output, {".vtu", ".vtk", ".vtp"});
  check_extension("--plot", arguments.plot, {".svg"});
  check_extension("--history", arguments.history, {".pvd"});
  check_utf8("--history", arguments.history);
}

/// Throws for a word that is spelt as in Python, such as --max_move.
void check_spelling(const std::vector<std::string>& unknown, Task task) {
  for (const std::string& word : unknown) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag.starts_with("--") && flag.find('_') != std::string::npos) find_setting(flag.substr(2), task);
  }
}

/// `commands` names the app's, for a message. `given` is where it collects the settings.
void parse(CLI::App& app, const std::string& commands, int count, const char* const* words, const Words& given,
           Arguments& arguments) {
  app.get_formatter()->column_width(help_column);
  app.set_version_flag("--version", app.get_name() + " " + std::string(version()));
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    arguments.command = Command::print;
    arguments.text = text.str();
    return;
  } catch (const CLI::ParseError& error) {
    if (app.got_subcommand("smooth")) check_spelling(app.remaining(true), Task::smooth);
    if (app.got_subcommand("quality")) check_spelling(app.remaining(true), Task::quality);
    if (!app.get_subcommands().empty() || app.remaining().empty()) throw ArgumentError(error.what());
    throw ArgumentError(app.remaining().front() + " is not a command; name a command: " + commands);
  }
  if (arguments.command == Command::print) throw ArgumentError("name a command: " + commands);
  app::apply(given, arguments.settings);
  check_combination(arguments.settings);
}

constexpr std::pair<const char*, const char*> help_for_pieces[] = {
    {"INPUT", "A .pvtu file, whose pieces have the point array GlobalIds"},
    {"--output", "A .pvtu file, which smooth needs. Its pieces go beside it, with its name and their number"},
    {"--target",
     "Without a metric: auto keeps layers, grading and angles, and makes other cells regular; input keeps more and "
     "moves less; shape makes every cell regular (default: auto)"},
    {"--pin",
     "A point array that is not 0 at the nodes that must stay; may be repeated. The array 'fixed' counts too, unless "
     "another comes first or a NAME is none"},
    {"--carry", "A point array that moves with its nodes and is not resampled; may be repeated"},
    {"--threads", "CPU threads of each rank; 0 divides the cores among the ranks (default: 0)"},
    {"--device", "Which GPU. With --backend cuda, a machine's ranks otherwise take its GPUs in turn"}};

/// Hides the options that a spread mesh cannot have, and refuses them by name.
void narrow_to_pieces(CLI::App& command) {
  const std::set<std::string> kept{
      "INPUT",          "--help",    "--output",  "--json",     "--quiet",           "--target",  "--metric",
      "--metric-scale", "--pin",     "--regions", "--sweeps",   "--tolerance",       "--backend", "--threads",
      "--device",       "--no-data", "--carry",   "--encoding", "--no-extra-arrays", "--require"};
  for (CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (kept.contains(name)) continue;
    const auto setting = std::ranges::find(all_settings(), name.substr(2), &Setting::name);
    const std::string usual = setting != all_settings().end() ? setting->default_word : "";
    const auto refuse = [name, usual](const std::string& value) {
      if (usual.empty() || value != usual) throw ArgumentError(name + " cannot be combined with MPI");
      return std::string();
    };
    option->group("")->transform(CLI::Validator(refuse, ""));
  }
  for (const auto& [name, help] : help_for_pieces) {
    if (CLI::Option* option = command.get_option_no_throw(name)) option->description(wrapped(help));
  }
  command.get_option("INPUT")->expected(1);
  command.get_option("--target")->type_name("auto|shape|input");
  if (CLI::Option* batch = command.get_option_no_throw("--out-dir"))
    command.get_option("--output")->remove_excludes(batch);
}

}  // namespace

Arguments parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  Words given;
  CLI::App app("Planish smooths unstructured 2D meshes, on the GPU or the CPU.", "planish");
  app.footer(exit_statuses)->require_subcommand(0, 1);
  add_smooth(app, arguments, given);
  add_file_command(app, Task::quality, arguments, given);
  app.add_subcommand("devices", "List the processors that can be used")
      ->callback([&arguments] { arguments.command = Command::devices; })
      ->footer("")
      ->add_flag("--json", arguments.json, "Print one JSON object");
  add_serve(app, arguments, given);
  parse(app, "smooth, quality, devices or serve", count, words, given, arguments);
  if (arguments.command == Command::files) check_files(arguments);
  return arguments;
}

Arguments parse_spread_arguments(int count, const char* const* words) {
  Arguments arguments;
  Words given;
  CLI::App app("Planish for a mesh in pieces. Start it with mpirun, on any number of ranks.", "planish-mpi");
  app.footer(exit_statuses)->require_subcommand(0, 1);
  add_smooth(app, arguments, given);
  add_file_command(app, Task::quality, arguments, given);
  for (const char* name : {"smooth", "quality"}) narrow_to_pieces(*app.get_subcommand(name));
  parse(app, "smooth or quality", count, words, given, arguments);
  if (arguments.command != Command::files) return arguments;
  if (arguments.settings.task == Task::smooth && arguments.output.empty())
    throw ArgumentError("say where the result goes, with -o OUTPUT.pvtu");
  check_extension("--output", arguments.output, {".pvtu"});
  check_utf8("--output", arguments.output);
  arguments.names_device = std::ranges::count(given, "device", &Words::value_type::first) > 0;
  return arguments;
}

}  // namespace planish::app
