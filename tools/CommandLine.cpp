/// The only file that includes CLI11, which is slow to compile.

#include "support/Regex.h"
#include "support/Strings.h"
#include "support/Version.h"
#include "tools/Subcommands.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Threading.h"

#include <CLI/CLI.hpp>

namespace trireduce {
namespace {

/// More rarely help: most trials depend on the verdict before them.
constexpr unsigned defaultJobsAtMost = 8;

const CLI::Validator positive(
    [](const std::string &text) {
      double number = 0;
      return StringRef(text).getAsDouble(number) || !(number > 0)
                 ? text + " is not a number above 0"
                 : "";
    },
    "");

CLI::Validator matching(const Regex &pattern, const std::string &example) {
  return {[&pattern, example](const std::string &text) {
            return pattern.matches(text)
                       ? ""
                       : text + " is not of the form " + example;
          },
          ""};
}

const Regex target = R"(^(?:hip:gfx\w+|cuda:\d+)$)";

void addJson(CLI::App &app, Options &options) {
  app.add_flag("--json", options.json, "Print one JSON object on stdout");
}

void addCompilers(CLI::App &app, Options &options) {
  const std::string group = "Compiler";
  auto *python = app.add_option("--python", options.pythons,
                                "Use the Triton in this interpreter")
                     ->type_name("PATH")
                     ->allow_extra_args(false)
                     ->group(group);
  auto *opt = app.add_option("--opt", options.opt,
                             "Use an external tool, such as triton-opt")
                  ->type_name("TOOL")
                  ->excludes(python)
                  ->group(group);
  app.add_option("--opt-arg", options.optArguments,
                 "Pass an argument to that tool: --opt-arg=--flag")
      ->type_name("ARG")
      ->allow_extra_args(false)
      ->needs(opt)
      ->group(group);
  for (auto [name, paths] :
       {std::pair("--load-dialect-plugin", &options.dialectPlugins),
        {"--load-pass-plugin", &options.passPlugins}})
    app.add_option(name, *paths, "As in mlir-opt")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->excludes(python)
        ->group(group);
  app.add_option("--worker", options.worker,
                 "Use a project's own reducer for the built-in MLIR")
      ->type_name("PROGRAM")
      ->envname("TRI_REDUCE_WORKER")
      ->group(group);
  app.add_flag("--trust-pass-options", options.trustsOptions,
               "Let the input's passes write files and run programs")
      ->group(group);
}

void addCompileOptions(CLI::App &app, Options &options) {
  static const Regex option = R"(^\w+=[\w.,=-]*$)";
  app.add_option("--compile-option", options.target.options,
                 "An option of Triton's stages, as in num_warps=8")
      ->type_name("A=B")
      ->check(matching(option, "num_warps=8"))
      ->allow_extra_args(false)
      ->group("Compiler");
}

void addPipeline(CLI::App &app, Options &options) {
  addJson(app, options);
  app.add_flag("-q,--quiet", options.quiet, "Print no progress");
  addCompilers(app, options);
  app.add_option("--pipeline", options.pipeline,
                 "Use this pipeline in place of the embedded one")
      ->group("Compiler");
  app.add_option("--target", options.target.name,
                 "For Triton IR with no pipeline: run this back end's stages")
      ->type_name("hip:gfx942")
      ->check(matching(target, "hip:gfx942 or cuda:90"))
      ->group("Compiler");
  addCompileOptions(app, options);
}

void addInput(CLI::App &app, Options &options) {
  app.add_option("INPUT", options.input,
                 "A reproducer, a log, IR or a folder; - is stdin")
      ->type_name("");
  app.add_option("--pick", options.pick, "Take this one of several reproducers")
      ->type_name("N")
      ->check(positive);
}

void addLimits(CLI::App &app, Options &options) {
  app.add_option("--timeout", options.timeout,
                 "The limit for one trial (default: from the first replay)")
      ->type_name("S")
      ->check(positive)
      ->group("Limits");
  app.add_option("--memory-limit", options.megabytes,
                 "The limit for one trial (default: 4096)")
      ->type_name("MB")
      ->check(positive)
      ->group("Limits");
}

void addLaunch(CLI::App &app, Options &options) {
  const std::string group = "Running";
  app.add_option("--device", options.device,
                 "Where the kernel runs (default: cpu)")
      ->check(CLI::IsMember({"cpu", "cuda", "hip"}))
      ->type_name("")
      ->group(group);
  app.add_option("--launch", options.launch,
                 "Its grid and arguments (default: INPUT's stem + "
                 ".launch.json, or seeded)")
      ->type_name("FILE")
      ->group(group);
  app.add_option("--seed", options.seed, "For a seeded launch")
      ->type_name("N")
      ->group(group);
}

void addCompiling(CLI::App &app, Options &options) {
  addPipeline(app, options);
  app.add_flag("--allow-unregistered-dialect", options.allowUnregistered,
               "As in mlir-opt")
      ->group("Compiler");
  app.add_flag("--skip-unknown-passes", options.skipUnknownPasses,
               "Go on without the passes that the compiler lacks")
      ->group("Compiler");
  app.add_option("--oracle", options.oracle, "What counts as failing")
      ->check(CLI::IsMember({"crash", "codegen", "miscompile", "fault"}))
      ->type_name("")
      ->group("Condition");
  addLimits(app, options);
}

void addJobs(CLI::App &app, Options &options) {
  app.add_option("-j,--jobs", options.jobs,
                 "Trials side by side (default: the cores, at most 8)")
      ->type_name("N")
      ->check(positive & CLI::Range(1, 256).description(""))
      ->group("Limits");
}

/// Returns `--store`, which the other options of a store need.
CLI::Option *addStore(CLI::App &app, Options &options) {
  const std::string group = "Store";
  auto *store =
      app.add_option("--store", options.store, "The folder of buckets")
          ->type_name("DIR")
          ->check([](const std::string &text) {
            return text.empty() ? "it is empty" : "";
          })
          ->group(group);
  app.add_flag("--fail-on-new", options.failOnNew,
               "Exit with 1 if a bucket is new or regressed since the last run")
      ->needs(store)
      ->group(group);
  for (auto [name, path, help] :
       {std::tuple("--junit", &options.junit, "Write the buckets as JUnit XML"),
        {"--summary", &options.summary, "Write them as a Markdown job summary"},
        {"--html", &options.html, "Write them as one HTML page"}})
    app.add_option(name, *path, help)
        ->type_name("FILE")
        ->needs(store)
        ->group(group);
  return store;
}

void addLabel(CLI::App &app, Options &options) {
  app.add_option("--label", options.label,
                 "Tells this build from others of its version")
      ->type_name("TEXT")
      ->group("Store");
}

void addIntake(CLI::App &app, Options &options) {
  addJobs(app, options);
  addLabel(app, options);
  app.add_option("--reduce-time", options.reduceTime,
                 "The limit for one reduction (default: 60)")
      ->type_name("S")
      ->check(positive)
      ->group("Store");
  app.add_flag("--no-reduce", options.noReduce,
               "Only bucket, by the failure alone")
      ->group("Store");
  auto read = [&options](const std::string &text) {
    auto [index, count] = StringRef(text).split('/');
    Shard &shard = options.shard;
    if (index.getAsInteger(10, shard.index) ||
        count.getAsInteger(10, shard.count) || shard.index < 1 ||
        shard.index > shard.count)
      throw CLI::ValidationError("--shard",
                                 text + " is not I/N with I from 1 to N");
  };
  app.add_option_function<std::string>(
         "--shard", read, "Do only this part of the work, from 1/N to N/N")
      ->type_name("I/N");
}

void addSearch(CLI::App &app, Options &options, const std::string &output) {
  addReplay(app, options);
  app.add_option("-o,--output", options.output, output)->type_name("OUT");
  auto *match = app.add_option("--match", options.match,
                               "Keep what makes the compiler say this")
                    ->type_name("REGEX")
                    ->group("Condition");
  app.add_option("--test", options.test,
                 "Keep what this script exits with 0 for, given its path")
      ->type_name("SCRIPT")
      ->excludes(match)
      ->group("Condition");
  addJobs(app, options);
  app.add_option("--max-time", options.maxTime,
                 "Stop the search then, with the best result so far")
      ->type_name("S")
      ->check(positive)
      ->group("Limits");
}

} // namespace

void addReduce(CLI::App &app, Options &options) {
  addSearch(app, options, "The result (default: INPUT's stem + .reduced.mlir)");
  app.add_option("--report", options.report, "Also write Markdown for an issue")
      ->type_name("FILE");
  app.add_option("--lit", options.lit, "Also write a lit test")
      ->type_name("FILE");
  app.add_flag("--no-finds", options.noFinds,
               "Do not save the other failures that are met");
  app.add_flag("--list-moves", options.listMoves, "Print the moves, and exit")
      ->group("Moves");
  for (auto [name, list, help] :
       {std::tuple("--moves", &options.moves, "Use only these moves"),
        {"--skip-moves", &options.skippedMoves, "Use all but these"}})
    app.add_option(name, *list, help)
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->group("Moves");
  app.set_version_flag("--version", "tri-reduce " + std::string(version) +
                                        " (built-in MLIR " LLVM_VERSION_STRING
                                        ")");
}

void addReplay(CLI::App &app, Options &options) {
  addInput(app, options);
  addCompiling(app, options);
  addLaunch(app, options);
}

void addBisect(CLI::App &app, Options &options) {
  addSearch(app, options, "Also write the input with those passes");
}

void addExtract(CLI::App &app, Options &options) {
  addInput(app, options);
  app.add_option("-o,--output", options.output,
                 "The reproducer (default: stdout)")
      ->type_name("OUT");
  addPipeline(app, options);
}

void addTriage(CLI::App &app, Options &options) {
  app.add_option("PATH", options.paths,
                 "Logs, reproducers or folders of them; - is stdin")
      ->type_name("")
      ->required();
  app.add_flag("--no-replay", options.noReplay,
               "Go by the text alone, and start no compiler");
  addCompiling(app, options);
  CLI::Option *store = addStore(app, options);
  addIntake(app, options);
  for (const char *name : {"--label", "--reduce-time", "--no-reduce"})
    app.get_option(name)->needs(store);
}

void addRun(CLI::App &app, Options &options) {
  addInput(app, options);
  app.add_option("--save", options.save, "Write each buffer there, as argN.npy")
      ->type_name("DIR");
  addJson(app, options);
  app.add_flag("-q,--quiet", options.quiet, "Print no progress");
  addLaunch(app, options);
  addCompilers(app, options);
  addCompileOptions(app, options);
  addLimits(app, options);
  app.get_option("--timeout")
      ->description("The limit for the run (default: 60)");
}

void addFuzz(CLI::App &app, Options &options) {
  app.add_option("SEED", options.paths, "IR that compiles, or folders of it")
      ->type_name("")
      ->required();
  addCompiling(app, options);
  for (const char *name : {"--target", "--oracle"})
    app.remove_option(app.get_option(name));
  app.add_option("--oracle", options.oracle, "What counts as failing")
      ->check(CLI::IsMember({"crash", "miscompile"}))
      ->type_name("")
      ->group("Condition");
  app.add_option(
         "--target", options.targets,
         "For TTIR; repeat it for more (default: seven of AMD's and NVIDIA's)")
      ->type_name("hip:gfx942")
      ->check(matching(target, "hip:gfx942 or cuda:90"))
      ->allow_extra_args(false)
      ->group("Compiler");
  app.add_option("--seed", options.seed,
                 "Makes the run repeatable (default: 0)")
      ->type_name("N");
  app.add_option("--rounds", options.rounds,
                 "Stop after this many series of mutations")
      ->type_name("N")
      ->check(positive)
      ->group("Limits");
  app.add_option("--max-time", options.maxTime, "Stop then")
      ->type_name("S")
      ->check(positive)
      ->group("Limits");
  app.add_flag("--shuffle-passes", options.shufflePasses,
               "Reorder passes too, though that breaks what they rely on");
  addStore(app, options)->required();
  addIntake(app, options);
  app.get_option("--timeout")
      ->description("The limit for one mutant (default: 10)");
}

void addRecheck(CLI::App &app, Options &options) {
  addStatus(app, options);
  app.add_flag("-q,--quiet", options.quiet, "Print no progress");
  addLabel(app, options);
  addCompilers(app, options);
  addLimits(app, options);
  addJobs(app, options);
}

void addStatus(CLI::App &app, Options &options) {
  addJson(app, options);
  addStore(app, options)->required();
}

void addMark(CLI::App &app, Options &options) {
  app.add_option("BUCKET", options.bucket, "Its id")->type_name("")->required();
  app.add_option("URL", options.url, "Its issue")->type_name("")->required();
  addStatus(app, options);
}

void addMerge(CLI::App &app, Options &options) {
  app.add_option("SOURCE", options.paths, "The stores to add")
      ->type_name("")
      ->required();
  addStatus(app, options);
}

void addDoctor(CLI::App &app, Options &options) {
  addJson(app, options);
  addCompilers(app, options);
}

void addCompletion(CLI::App &app, Options &options) {
  app.add_option("SHELL", options.shell, "The shell to complete in")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}))
      ->type_name("")
      ->required();
}

std::vector<Flag> flagsOf(const Subcommand &command) {
  static const Regex choices = R"(\{(.*)\})";
  CLI::App app;
  Options ignored;
  command.addOptions(app, ignored);
  std::vector<Flag> flags;
  for (const CLI::Option *option : app.get_options()) {
    std::string type = option->get_type_name();
    Regex::Match match = choices.find(type);
    for (const std::string &name : option->get_lnames())
      flags.push_back({name, option->get_description(),
                       option->get_expected_min() > 0,
                       match ? replaceAll(match[1], ",", " ") : ""});
  }
  return flags;
}

Expected<CommandFunction *> parseCommandLine(int argc, char **argv,
                                             Options &options) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const Subcommand *commands = subcommands().data();
  const Subcommand *command =
      llvm::find_if(subcommands(), [&](const Subcommand &one) {
        return !arguments.empty() && arguments[0] == one.name;
      });
  if (command == subcommands().end())
    command = commands;
  else
    arguments.erase(arguments.begin());
  std::string name =
      command == commands ? "tri-reduce" : "tri-reduce " + command->name;

  CLI::App app(command->summary + ".", name);
  options.jobs = std::min(llvm::hardware_concurrency().compute_thread_count(),
                          defaultJobsAtMost);
  command->addOptions(app, options);
  app.footer(footerOf(*command));
  // For the other commands, `--` only ends the options.
  if (auto dashes = llvm::find(arguments, "--");
      dashes != arguments.end() && command == commands) {
    options.command.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  bool wantsJson = llvm::is_contained(arguments, "--json");
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError &error) {
    if (error.get_exit_code() == 0) {
      app.exit(error);
      return nullptr;
    }
    options.json = wantsJson;
    return badInput(Twine(error.what()) + ". See `" + name + " --help`.");
  }
  if (options.runsProgram() &&
      (!options.match.empty() || !options.test.empty()))
    return badInput(
        "--match and --test replace the oracle. Give one of the three.");
  if (!options.runsProgram() && command->run != runCommand &&
      (options.device != "cpu" || !options.launch.empty()))
    return badInput("--device and --launch need an oracle that runs the "
                    "kernel. Add --oracle miscompile or fault.");
  if (!options.input.empty() && !options.command.empty())
    return badInput(
        "there is both an input and a command after `--`. Give one of them.");
  if (app.get_option_no_throw("INPUT") && options.input.empty() &&
      options.command.empty() && !options.listMoves)
    return badInput("no input. Give a reproducer, as in `" + name +
                    " crash.mlir`, or see --help.");
  return command->run;
}

} // namespace trireduce
