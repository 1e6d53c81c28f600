#include "oracles/launches/LaunchChecker.h"

#include "oracles/devices/Abi.h"
#include "oracles/devices/cpu/Cpu.h"
#include "oracles/run/Examiner.h"

namespace trireduce {
namespace {

using Plane = ProgramMemory::Plane;

/// A run on the CPU, and what it has left in lent memory.
struct LentExecution {
  /// Returns the first instance of a kind of undefined behaviour, or null.
  const RunEvent *eventOf(const char *kind) const {
    auto found = execution.events.find(kind);
    return found == execution.events.end() ? nullptr : &found->second;
  }

  Execution execution;
  PlaneContents contents;
};

/// Returns the first sentence of a message, without the advice that follows for
/// someone who holds IR.
std::string withoutAdvice(StringRef message) {
  for (StringRef advice : {". Give ", ". Correct "})
    message = message.split(advice).first;
  return message.str();
}

} // namespace

/// The check of one launch. Whatever keeps it from a verdict is a `Rejection`.
class LaunchChecker::Trial {
public:
  Trial(LaunchChecker &checker, ProgramChannel &channel,
        const ProgramRequest &request, const Settings &settings)
      : checker(checker), channel(channel), request(request),
        settings(settings) {}

  Error run() {
    if (Error error = prepare())
      return error;
    std::shared_future<void> beside;
    bool runsCompiled = settings.compares && !request.isOnGpu;
    if (runsCompiled && checker.jobs > 1)
      beside = checker.helpers.async([this] { runCompiled(); });
    Error error =
        runReference(Plane::Reference, Variation::None).moveInto(reference);
    if (beside.valid())
      beside.wait();
    if (error)
      return error;
    if (Error failure = judgeReference())
      return failure;
    if (verdict.stopsProgram)
      return Error::success();
    if (runsCompiled && !beside.valid() && !verdict.finding)
      runCompiled();
    return request.isOnGpu ? runOnGpu() : finishOnCpu();
  }

  LaunchVerdict verdict;
  /// Either of the runs that go side by side may set it.
  std::atomic<bool> isTimedOut = false;

private:
  Error prepare() {
    Expected<RunnableKernel &> found =
        checker.kernels.get(channel.folder, request.hash);
    if (!found)
      return found.takeError();
    kernel = &*found;
    Expected<const RunnableKernel::Form &> form = kernel->reference();
    if (!form)
      return form.takeError();
    source = &*form;
    if (Error error =
            ProgramMemory::create(channel, request.storages).moveInto(memory))
      return error;
    auto launch = LentLaunch::of(request, source->parameters, *memory);
    if (!launch)
      return launch.takeError();
    lent.emplace(std::move(*launch));
    // A GPU may store where the reference never looks. Otherwise, only a small
    // storage is cheaper to copy than to ask for.
    return memory->fetchWhole(request.isOnGpu ? 64 << 20
                                              : 2 * LentMemory::pageSize);
  }

  Expected<LentExecution> runOn(Device &cpu, const Program &program,
                                const Launch &launch, const LentRun &run) {
    auto execution =
        cpu.run(program, launch, {.limits = settings.limits, .lent = &run});
    if (!execution)
      return execution.takeError();
    if (execution->failure && !execution->fault) {
      bool isSlow = execution->failure.kind == Failure::Kind::Hang;
      isTimedOut = isTimedOut || isSlow;
      return asRejection(missing(
          isSlow ? "it takes more than " +
                       formatSeconds(settings.limits.seconds) + " on the CPU"
                 : "it takes more than " +
                       std::to_string(settings.limits.megabytes) +
                       " MB on the CPU"));
    }
    PlaneContents contents =
        PlaneContents::of(run.plane, std::move(execution->activity.written));
    return LentExecution{std::move(*execution), std::move(contents)};
  }

  Expected<LentExecution> runReference(Plane plane, Variation variation) {
    return runOn(*checker.forReferences, source->program, lent->launch,
                 {*memory, plane, variation, /*findsRaces=*/true, lent->names});
  }

  /// Runs IR that some or all of the passes have made.
  Expected<LentExecution> runTransformed(const Program &program,
                                         ArrayRef<Parameter> parameters) {
    AdaptedLaunch adapted =
        AdaptedLaunch::of(lent->launch, source->parameters, parameters);
    std::vector<std::string> names(adapted.origins.size());
    for (auto [name, origin] : llvm::zip(names, adapted.origins))
      name = lent->names[origin];
    return runOn(*checker.forCompiled, program, adapted.launch,
                 {*memory, Plane::Compiled, Variation::None,
                  /*findsRaces=*/false, names});
  }

  void runCompiled() {
    Expected<const RunnableKernel::Form &> form = kernel->compiled();
    if (Error error = form ? runTransformed(form->program, form->parameters)
                                 .moveInto(compiled)
                           : form.takeError())
      whyNotCompiled =
          takeReport(withContext("after the passes", std::move(error)));
  }

  /// Makes sure that `varied` holds the first `count` variations.
  Error vary(size_t count) {
    constexpr std::array runs = {
        std::pair(Plane::RoundedUp, Variation::RoundUp),
        std::pair(Plane::RoundedDown, Variation::RoundDown)};
    for (; variations < count; ++variations) {
      auto run = runReference(runs[variations].first, runs[variations].second);
      if (!run)
        return run.takeError();
      // A rounding may lead to another index, which then is out of bounds.
      if (run->execution.ranToEnd)
        varied.push_back(std::move(run->contents));
    }
    return Error::success();
  }

  /// With `savesInputs`, the failure is one that `--oracle fault` can reduce.
  Error blameKernel(StringRef kind, Failure failure, const RunEvent &event,
                    bool savesInputs = false) {
    failure.detail = event.detail;
    verdict.finding = {.kind = kind.str(),
                       .kernel = request.kernel,
                       .failure = std::move(failure),
                       .location = event.location,
                       .argument =
                           event.argument ? lent->names[*event.argument] : "",
                       .program = event.program,
                       .offset = event.offset};
    return savesInputs ? saveSource(Pipeline()) : Error::success();
  }

  /// Returns a race that the reference shows in itself, or an unordered load
  /// and store whose order decides the result.
  Expected<std::optional<RunEvent>> findRace() {
    if (const RunEvent *race = reference.eventOf(abi::race))
      return *race;
    if (!settings.compares || !reference.execution.activity.instancesMeet)
      return std::nullopt;
    auto reversed = runReference(Plane::RoundedUp, Variation::Reversed);
    if (!reversed)
      return reversed.takeError();
    if (const RunEvent *race = reversed->eventOf(abi::race))
      return *race;
    const Execution &other = reversed->execution;
    std::optional<RunEvent> hazard =
        other.activity.overwrite ? reference.execution.activity.overwrite
                                 : std::nullopt;
    for (const LentExecution *run : {&*reversed, &reference})
      if (const RunEvent *load = run->eventOf(abi::racingLoad))
        hazard = *load;
    // A kernel may rely on the order in which a GPU starts its instances.
    if (!hazard || other.failure.kind == Failure::Kind::Hang)
      return std::nullopt;
    if (other.failure)
      return hazard;
    auto difference = lent->compare(reference.contents, reference.contents,
                                    reversed->contents, /*hasFreeOrder=*/false);
    if (!difference)
      return difference.takeError();
    return *difference ? hazard : std::nullopt;
  }

  /// Looks for the kernel's own bugs.
  Error judgeReference() {
    const Execution &execution = reference.execution;
    if (const Failure &failure = execution.failure) {
      // Another stream, or the host, may well do what it waits for.
      if (failure.kind == Failure::Kind::Hang && request.isOnGpu)
        return asRejection(missing("on the CPU, " + failure.detail));
      verdict.stopsProgram = !execution.ranToEnd;
      return blameKernel(nameOf(failure.kind), failure, *execution.fault,
                         /*savesInputs=*/true);
    }
    std::optional<RunEvent> race;
    if (Error error = findRace().moveInto(race))
      return error;
    if (race)
      return blameKernel("race", {.message = race->kind}, *race);
    if (auto found = execution.undefined.find(abi::falseAlignment);
        found != execution.undefined.end())
      verdict.warning = found->second;
    for (const auto &[kind, instance] : execution.undefined)
      if (!isBenignUndefinedBehavior(kind))
        verdict.warning = poison = instance;
    return Error::success();
  }

  /// Returns the wrong result in `actual`, if there is one, and sets
  /// `argument`.
  Expected<Failure> compare(const PlaneContents &actual,
                            std::string &argument) {
    std::optional<LentDifference> difference;
    // Most results are right without the allowance that varied runs add, so
    // those are made only as they are needed.
    for (size_t count : {0, 1, 2}) {
      if (Error error = vary(count))
        return error;
      if (Error error =
              lent->compare(reference.contents,
                            varied.empty() ? ArrayRef(reference.contents)
                                           : ArrayRef(varied),
                            actual, reference.execution.activity.hasFreeOrder)
                  .moveInto(difference))
        return error;
      if (!difference)
        return Failure();
    }
    if (varied.empty())
      return asRejection(
          missing("its results differ, but no varied run ends, which "
                  "would tell how far they may (" +
                  difference->detail + ")"));
    if (difference->isInconclusive)
      return asRejection(
          missing("its result depends on an order that a GPU may choose (" +
                  difference->detail + ")"));
    argument = difference->argument;
    return Failure{.kind = Failure::Kind::WrongResult,
                   .message = "values differ",
                   .detail = difference->detail};
  }

  Expected<Failure> compare(const LentExecution &run, std::string &argument) {
    if (run.execution.failure)
      return asWrongResult(run.execution.failure);
    return compare(run.contents, argument);
  }

  Expected<std::string> findPass(const Reproducer &whole) {
    {
      std::scoped_lock lock(checker.mutex);
      if (checker.culprits.contains(request.hash))
        return checker.culprits[request.hash];
    }
    auto culprit = findCulprit(
        kernel->compiler, whole, settings.limits,
        [&](const Program &program) -> Expected<bool> {
          auto parameters = parametersOf(program.module);
          auto run = parameters ? runTransformed(program, *parameters)
                                : parameters.takeError();
          std::string argument;
          auto failure = run ? compare(*run, argument) : run.takeError();
          if (!failure)
            return failure.takeError();
          return static_cast<bool>(*failure);
        });
    std::scoped_lock lock(checker.mutex);
    if (culprit)
      checker.culprits[request.hash] = *culprit;
    return culprit;
  }

  Error blameCompiler(Failure failure, const std::string &argument) {
    if (!poison.empty())
      return asRejection(
          missing("its results differ, but it has no right result: " + poison));
    if (const RunEvent *promise = reference.eventOf(abi::falseAlignment)) {
      RunEvent event = *promise;
      event.detail += "; the compiled kernel relies on it: " + failure.detail;
      return blameKernel("fault",
                         {.kind = Failure::Kind::Fault,
                          .message = event.kind + " in " + event.op},
                         event);
    }
    const Reproducer &original = kernel->record.source.reproducer;
    Pipeline real = beforeLowering(original.pipeline);
    if (Error error =
            findPass(original.withPipeline(real)).moveInto(failure.pass))
      return error;
    failure.outerPass = failure.pass;
    Finding &finding =
        verdict.finding.emplace(Finding{.blame = Finding::Blame::Compiler,
                                        .kind = nameOf(failure.kind).str(),
                                        .kernel = request.kernel,
                                        .failure = std::move(failure),
                                        .argument = argument});
    if (finding.failure.pass.empty() && request.isOnGpu) {
      finding.device = StringRef(original.settings.target).starts_with("hip")
                           ? DeviceKind::Hip
                           : DeviceKind::Cuda;
      finding.notes.emplace_back(
          "no pass changes the result on the CPU, so the cause is in the "
          "lowering to LLVM or after it. A race between the threads of one "
          "program instance, or a false tl.max_contiguous, would look the "
          "same");
    }
    return saveSource(real);
  }

  /// Gives a new finding its kernel, and a copy of its inputs.
  Error saveSource(const Pipeline &pipeline) {
    Finding &finding = *verdict.finding;
    if (!settings.isNew(finding))
      return Error::success();
    StringRef text = source->program.text;
    auto launch = lent->snapshot(
        /*usesAddresses=*/text.contains("tt.int_to_ptr") ||
        text.contains("!tt.ptr<!tt.ptr") ||
        memory->allStorages().size() > request.storages.size());
    if (launch.errorIsA<Rejection>() &&
        finding.blame == Finding::Blame::Compiler)
      finding.notes.push_back("the launch is not saved: " +
                              toString(launch.takeError()));
    else if (!launch)
      return unlessRejected(launch.takeError());
    else {
      finding.source = kernel->record.source;
      finding.source->reproducer.pipeline = pipeline;
      finding.source->provenance.launch = std::move(*launch);
    }
    return Error::success();
  }

  Error judgeCompiled() {
    if (!compiled)
      return whyNotCompiled->toError();
    std::string argument;
    auto failure = compare(*compiled, argument);
    if (failure && *failure)
      return blameCompiler(std::move(*failure), argument);
    return failure.takeError();
  }

  /// The program gets the reference's results, whatever else comes of it.
  Error finishOnCpu() {
    Error error = settings.compares && !verdict.finding ? judgeCompiled()
                                                        : Error::success();
    if (Error failure = memory->writeBack(reference.contents)) {
      // Without its results, it does not matter what else the launch lacks.
      llvm::consumeError(std::move(error));
      return failure;
    }
    verdict.hasResults = true;
    return error;
  }

  Error runOnGpu() {
    auto reply = channel.ask<ProgramReply>(json::Object{{"op", "run"}});
    if (!reply)
      return reply.takeError();
    verdict.hasResults = true;
    if (verdict.finding)
      return Error::success();
    if (!reply->wasLaunched)
      return asRejection(missing("the launch raised " + reply->error));
    std::string argument;
    Failure failure = asWrongResult({.kind = Failure::Kind::Fault,
                                     .message = "on the GPU",
                                     .detail = reply->error});
    if (reply->error.empty()) {
      auto results = memory->fetchFromGpu();
      if (Error error = results ? compare(*results, argument).moveInto(failure)
                                : results.takeError())
        return error;
    }
    return failure ? blameCompiler(std::move(failure), argument)
                   : Error::success();
  }

  LaunchChecker &checker;
  ProgramChannel &channel;
  const ProgramRequest &request;
  const Settings &settings;
  RunnableKernel *kernel = nullptr;
  const RunnableKernel::Form *source = nullptr;
  std::unique_ptr<ProgramMemory> memory;
  std::optional<LentLaunch> lent;
  LentExecution reference;
  /// One of these is set once the compiled IR has been tried.
  std::optional<LentExecution> compiled;
  std::optional<ErrorReport> whyNotCompiled;
  std::vector<PlaneContents> varied;
  size_t variations = 0;
  /// Says how a result of the reference is poison, if one is.
  std::string poison;
};

Expected<std::unique_ptr<LaunchChecker>>
LaunchChecker::create(CompilerCache &compilers, unsigned jobs) {
  auto checker = std::make_unique<LaunchChecker>(compilers, jobs);
  for (std::unique_ptr<Device> *cpu :
       {&checker->forReferences, &checker->forCompiled})
    if (Error error = openCpu(/*keepsCode=*/true).moveInto(*cpu))
      return error;
  return checker;
}

Expected<LaunchVerdict> LaunchChecker::check(ProgramChannel &channel,
                                             const ProgramRequest &request,
                                             const Settings &settings) {
  Trial trial(*this, channel, request, settings);
  Error error = trial.run();
  if (error.isA<Rejection>())
    trial.verdict.uncheckedBecause =
        withoutAdvice(takeReport(std::move(error)).message);
  else if (error)
    return error;
  trial.verdict.isTimedOut = trial.isTimedOut;
  return std::move(trial.verdict);
}

} // namespace trireduce
