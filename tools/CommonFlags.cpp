#include "tools/CommonFlags.h"

#include "support/Regex.h"

#include "llvm/Support/Threading.h"

namespace trireduce {
namespace {

const std::string compilerGroup = "Compiler", conditionGroup = "Condition",
                  limitsGroup = "Limits", runningGroup = "Running",
                  storeGroup = "Store";

std::function<std::string(const std::string &)>
matching(const Regex &pattern, const std::string &example) {
  return [&pattern, example](const std::string &text) {
    return pattern.matches(text) ? "" : text + " is not of the form " + example;
  };
}

void describeTarget(Flag flag) {
  static const Regex target = R"(^(?:hip:gfx\w+|cuda:\d+)$)";
  flag.valueName("hip:gfx942")
      .check(matching(target, "hip:gfx942 or cuda:90"))
      .group(compilerGroup);
}

std::optional<Shard> parseShard(StringRef text) {
  auto [index, count] = text.split('/');
  Shard shard;
  if (index.getAsInteger(10, shard.index) ||
      count.getAsInteger(10, shard.count) || shard.index < 1 ||
      shard.index > shard.count)
    return std::nullopt;
  return shard;
}

} // namespace

void CompilerFlags::add(Flags &flags, Setup &setup) {
  Flag python =
      flags.add("--python", pythons, "Use the Triton in this interpreter")
          .valueName("PATH")
          .group(compilerGroup);
  Flag opt =
      flags.add("--opt", common.opt, "Use an external tool, such as triton-opt")
          .valueName("TOOL")
          .excludes(python)
          .group(compilerGroup);
  flags
      .add("--opt-arg", common.optArguments,
           "Pass an argument to that tool: --opt-arg=--flag")
      .valueName("ARG")
      .needs(opt)
      .group(compilerGroup);
  for (auto [name, paths] :
       {std::pair("--load-dialect-plugin", &common.dialectPlugins),
        {"--load-pass-plugin", &common.passPlugins}})
    flags.add(name, *paths, "As in mlir-opt")
        .valueName("FILE")
        .excludes(python)
        .group(compilerGroup);
  flags
      .add("--worker", common.worker,
           "Use a project's own reducer for the built-in MLIR")
      .valueName("PROGRAM")
      .fromEnvironment("TRI_REDUCE_WORKER")
      .group(compilerGroup);
  flags
      .addSwitch("--trust-pass-options", setup.trustsPassOptions,
                 "Let the input's passes write files and run programs")
      .group(compilerGroup);
}

void CompilerFlags::addForReplay(Flags &flags, Setup &setup) {
  add(flags, setup);
  flags
      .addSwitch("--allow-unregistered-dialect", common.allowUnregistered,
                 "As in mlir-opt")
      .group(compilerGroup);
  flags
      .addSwitch("--skip-unknown-passes", setup.skipsUnknownPasses,
                 "Go on without the passes that the compiler lacks")
      .group(compilerGroup);
  addPipeline(flags, setup);
  addCompileOptions(flags, setup);
}

std::vector<CompilerChoice> CompilerFlags::each() const {
  std::vector<CompilerChoice> choices(std::max<size_t>(pythons.size(), 1),
                                      common);
  for (auto [choice, python] : llvm::zip(choices, pythons))
    choice.python = python;
  return choices;
}

Expected<CompilerChoice> CompilerFlags::only() const {
  if (pythons.size() > 1)
    return badInput("a search runs on one compiler. Give --python once, or "
                    "compare versions with `tri-reduce explain`.");
  return each()[0];
}

void addJson(Flags &flags, Console &console) {
  flags.addSwitch("--json", console.printsJson,
                  "Print one JSON object on stdout");
}

void addOutput(Flags &flags, Console &console) {
  addJson(flags, console);
  flags.addSwitch("-q,--quiet", console.isQuiet, "Print no progress");
  flags.addSwitch("-v,--verbose", console.isVerbose,
                  "Say what is chosen, and why each candidate is turned down");
}

void addInput(Flags &flags, InputSource &source) {
  flags.add("INPUT", source.path,
            "A reproducer, a log, IR or a folder; - is stdin");
  flags.add("--pick", source.pick, "Take this one of several reproducers")
      .valueName("N")
      .positive();
}

Error checkInput(const InputSource &source, StringRef command) {
  if (!source.path.empty() && !source.command.empty())
    return badInput(
        "there is both an input and a command after `--`. Give one of them.");
  if (source.path.empty() && source.command.empty())
    return badInput("no input. Give a reproducer, as in `" + command +
                    " crash.mlir`, or see --help.");
  return Error::success();
}

void addPipeline(Flags &flags, Setup &setup) {
  flags
      .add("--pipeline", setup.pipeline,
           "Use this pipeline in place of the embedded one")
      .valueName("TEXT")
      .group(compilerGroup);
}

void addTarget(Flags &flags, std::string &target) {
  describeTarget(flags.add(
      "--target", target,
      "Stand in for this GPU, or run its stages on IR with no pipeline"));
}

void addTargets(Flags &flags, std::vector<std::string> &targets) {
  describeTarget(flags.add(
      "--target", targets,
      "Repeat it for more (default: a spread of AMD's and NVIDIA's)"));
}

void addCompileOptions(Flags &flags, Setup &setup) {
  static const Regex option = R"(^\w+=)";
  flags
      .add("--compile-option", setup.settings.options,
           "An option of Triton's stages, as in num_warps=8")
      .valueName("A=B")
      .check(matching(option, "num_warps=8"))
      .group(compilerGroup);
}

void addEnvironment(Flags &flags, Setup &setup) {
  static const Regex variable = R"(^\w+=)";
  flags
      .addCallback(
          "--env",
          [&setup](StringRef entry) {
            auto [name, value] = entry.split('=');
            setup.settings.environment[name.str()] = value;
          },
          "Set a variable for the compiler, as a captured program had")
      .repeatable()
      .valueName("NAME=VALUE")
      .check(matching(variable, "AMDGCN_USE_BUFFER_OPS=0"))
      .group(compilerGroup);
}

void addOracle(Flags &flags, Setup &setup,
               bool (*isAllowed)(const OracleKind &)) {
  std::vector<std::string> names;
  for (const OracleKind &oracle : allOracles())
    if (!isAllowed || isAllowed(oracle))
      names.push_back(oracle.name.str());
  flags
      .addCallback(
          "--oracle",
          [&setup](StringRef name) { setup.oracle = findOracle(name); },
          "What counts as failing")
      .oneOf(names)
      .group(conditionGroup);
}

void addLimits(Flags &flags, TrialLimits &limits,
               const std::string &timeoutHelp) {
  flags.add("--timeout", limits.seconds, timeoutHelp)
      .valueName("S")
      .positive()
      .group(limitsGroup);
  flags
      .add("--memory-limit", limits.megabytes,
           "The limit for one trial (default: 4096)")
      .valueName("MB")
      .positive()
      .group(limitsGroup);
}

Flag addDevice(Flags &flags, Setup &setup, bool allowsGpus) {
  std::vector<std::string> names;
  for (DeviceKind kind : allDeviceKinds)
    if (allowsGpus || kind == DeviceKind::Cpu || isEmulator(kind))
      names.push_back(nameOf(kind).str());
  return flags
      .addCallback(
          "--device",
          [&setup](StringRef name) {
            setup.device = deviceNamed(name).value_or(DeviceKind::Cpu);
          },
          "Where the kernel runs; simt emulates its lowered code (default: "
          "cpu)")
      .oneOf(names)
      .group(runningGroup);
}

void addLaunch(Flags &flags, Setup &setup) {
  addDevice(flags, setup, /*allowsGpus=*/true);
  flags
      .add("--launch", setup.launchPath,
           "Its grid and arguments (default: INPUT's stem + .launch.json, or "
           "seeded)")
      .valueName("FILE")
      .group(runningGroup);
  flags.add("--seed", setup.seed, "For a seeded launch")
      .valueName("N")
      .group(runningGroup);
}

void addJobs(Flags &flags, unsigned &jobs) {
  // More rarely help: most trials depend on the verdict before them.
  constexpr unsigned mostByDefault = 8;
  jobs = std::min(llvm::hardware_concurrency().compute_thread_count(),
                  mostByDefault);
  flags
      .add("-j,--jobs", jobs,
           "Trials side by side (default: the cores, at most 8)")
      .valueName("N")
      .positive()
      .atMost(256)
      .group(limitsGroup);
}

void addReplay(Flags &flags, Console &console, InputSource &source,
               CompilerFlags &compiler, Setup &setup) {
  addInput(flags, source);
  addOutput(flags, console);
  compiler.addForReplay(flags, setup);
  addTarget(flags, setup.settings.target);
  addEnvironment(flags, setup);
  addOracle(flags, setup);
  addLimits(flags, setup.limits);
  addLaunch(flags, setup);
}

void addSearch(Flags &flags, SearchSettings &search) {
  Flag match =
      flags
          .add("--match", search.match, "Keep what makes the compiler say this")
          .valueName("REGEX")
          .group(conditionGroup);
  flags
      .add("--test", search.script,
           "Keep what this script exits with 0 for, given its path")
      .valueName("SCRIPT")
      .excludes(match)
      .group(conditionGroup);
  flags
      .add("--passes-on", search.passesOn,
           "Keep only what also passes on this interpreter's Triton")
      .valueName("PYTHON")
      .group(conditionGroup);
  flags
      .addSwitch("--loose", search.isLoose,
                 "Keep whatever fails in the same words, even by another bug")
      .group(conditionGroup);
  addJobs(flags, search.jobs);
  addMaxTime(flags, search);
}

void addMaxTime(Flags &flags, SearchSettings &search) {
  flags
      .add("--max-time", search.maxSeconds,
           "Stop the search then, with the best result so far")
      .valueName("S")
      .positive()
      .group(limitsGroup);
}

Flag addStore(Flags &flags, StoreRequest &store, bool &failsOnNews) {
  Flag folder = flags.add("--store", store.folder, "The folder of buckets")
                    .valueName("DIR")
                    .check([](const std::string &text) {
                      return text.empty() ? "it is empty" : "";
                    })
                    .group(storeGroup);
  flags
      .addSwitch(
          "--fail-on-new", failsOnNews,
          "Exit with 1 if a bucket is new or regressed since the last run")
      .needs(folder)
      .group(storeGroup);
  for (auto [name, path, help] :
       {std::tuple("--junit", &store.junit, "Write the buckets as JUnit XML"),
        {"--summary", &store.markdown, "Write them as a Markdown job summary"},
        {"--html", &store.html, "Write them as one HTML page"}})
    flags.add(name, *path, help)
        .valueName("FILE")
        .needs(folder)
        .group(storeGroup);
  return folder;
}

Flag addLabel(Flags &flags, BatchSettings &batch) {
  return flags
      .add("--label", batch.label,
           "Tells this build from others of its version")
      .valueName("TEXT")
      .group(storeGroup);
}

void addIntake(Flags &flags, BatchSettings &batch, const Flag &store) {
  addJobs(flags, batch.jobs);
  addLabel(flags, batch).needs(store);
  flags
      .add("--reduce-time", batch.reduceSeconds,
           "The limit for one reduction (default: 60)")
      .valueName("S")
      .positive()
      .needs(store)
      .group(storeGroup);
  flags
      .addSwitch("--no-reduce", batch.reduces,
                 "Only bucket, by the failure alone",
                 /*ifGiven=*/false)
      .needs(store)
      .group(storeGroup);
  flags
      .addCallback(
          "--shard",
          [&batch](StringRef text) { batch.shard = *parseShard(text); },
          "Do only this part of the work, from 1/N to N/N")
      .valueName("I/N")
      .check([](const std::string &text) {
        return parseShard(text) ? "" : text + " is not I/N with I from 1 to N";
      });
}

} // namespace trireduce
