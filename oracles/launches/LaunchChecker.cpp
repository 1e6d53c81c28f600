#include "oracles/launches/LaunchChecker.h"

#include "oracles/devices/Abi.h"
#include "oracles/devices/cpu/Cpu.h"
#include "oracles/run/Examiner.h"

namespace trireduce {
namespace {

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
    Error error = runs->runReference();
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
    if (!request.isOnGpu)
      return finishOnCpu();
    Error unemulated = judgeLowered();
    if (Error failure = runOnGpu()) {
      llvm::consumeError(std::move(unemulated));
      return failure;
    }
    return unemulated;
  }

  bool isTimedOut() const { return runs && runs->isTimedOut; }

  LaunchVerdict verdict;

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
    runs.emplace(checker.cpus, settings.limits, *source, *lent, *memory);
    // A GPU may store where the reference never looks. Otherwise, only a small
    // storage is cheaper to copy than to ask for.
    return memory->fetchWhole(request.isOnGpu ? 64 << 20
                                              : 2 * LentMemory::pageSize);
  }

  void runCompiled() {
    Expected<const RunnableKernel::Form &> form = kernel->compiled();
    if (Error error =
            form ? runs->runTransformed(form->program, form->parameters)
                       .moveInto(compiled)
                 : form.takeError())
      whyNotCompiled =
          takeReport(withContext("after the passes", std::move(error)));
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
    const LentExecution &reference = runs->reference;
    if (const RunEvent *race = reference.eventOf(abi::race))
      return *race;
    if (!settings.compares || !reference.execution.activity.instancesMeet)
      return std::nullopt;
    auto reversed = runs->runReversed();
    if (!reversed)
      return reversed.takeError();
    if (const RunEvent *race = reversed->eventOf(abi::race))
      return *race;
    const Execution &other = reversed->execution;
    std::optional<RunEvent> hazard =
        other.activity.overwrite ? reference.execution.activity.overwrite
                                 : std::nullopt;
    for (const LentExecution *run : {&std::as_const(*reversed), &reference})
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
    const Execution &execution = runs->reference.execution;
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
          auto run = parameters ? runs->runTransformed(program, *parameters)
                                : parameters.takeError();
          std::string argument;
          auto failure = run ? runs->compare(*run, argument) : run.takeError();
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
    if (const RunEvent *promise =
            runs->reference.eventOf(abi::falseAlignment)) {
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

  Expected<Launch> snapshot() const {
    StringRef text = source->program.text;
    return lent->snapshot(
        /*usesAddresses=*/text.contains("tt.int_to_ptr") ||
        text.contains("!tt.ptr<!tt.ptr") ||
        memory->allStorages().size() > request.storages.size());
  }

  /// Runs the lowered code on a copy of the inputs, if that is asked for and
  /// nothing has been found yet.
  Error judgeLowered() {
    if (!isEmulator(settings.device) || !settings.compares || verdict.finding)
      return Error::success();
    Expected<Emulator &> emulator =
        checker.emulatorFor(kernel->compiler, settings.device);
    auto launch = emulator ? snapshot() : emulator.takeError();
    if (!launch)
      return withContext("it is not emulated", launch.takeError());
    const Reproducer &original = kernel->record.source.reproducer;
    Pipeline real = beforeLowering(original.pipeline);
    bool isGluon = !isTtir(source->program.text);
    auto result =
        Examiner(Examiner::Goal::Miscompile, kernel->compiler,
                 *checker.cpus.forReferences, /*gpu=*/nullptr, &*emulator)
            .examineCandidate(
                {original.withPipeline(isGluon ? real : Pipeline()), *launch},
                {settings.limits}, Isolation::Warm);
    if (!result)
      return result.takeError();
    if (result->failedToCompile || !result->referenceProblem.empty())
      return asRejection(
          missing(result->failedToCompile
                      ? "it is not emulated: " + result->failure.headline()
                      : "it is not emulated, for want of a reference: " +
                            result->referenceProblem));
    Failure &failure = result->failure;
    if (!failure) {
      if (verdict.warning.empty())
        verdict.warning = result->shortfall;
      return Error::success();
    }
    // In Gluon, it is the kernel that waits for its copies and its partitions.
    bool isKernels =
        isGluon && failure.kind == Failure::Kind::Race &&
        (StringRef(failure.message).starts_with("no wait") ||
         StringRef(source->program.text).contains("ttg.warp_specialize"));
    verdict.finding = {.blame = isKernels ? Finding::Blame::Kernel
                                          : Finding::Blame::Compiler,
                       .kind = nameOf(failure.kind).str(),
                       .kernel = request.kernel,
                       .failure = failure,
                       .location = failure.location,
                       .device = settings.device};
    return isKernels ? Error::success() : saveSource(real);
  }

  /// Gives a new finding its kernel, and a copy of its inputs.
  Error saveSource(const Pipeline &pipeline) {
    Finding &finding = *verdict.finding;
    if (!settings.isNew(finding))
      return Error::success();
    auto launch = snapshot();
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
    auto failure = runs->compare(*compiled, argument);
    if (failure && *failure)
      return blameCompiler(std::move(*failure), argument);
    return failure.takeError();
  }

  /// The program gets the reference's results, whatever else comes of it.
  Error finishOnCpu() {
    Error error = settings.compares && !verdict.finding ? judgeCompiled()
                                                        : Error::success();
    if (!error)
      error = judgeLowered();
    if (Error failure = memory->writeBack(runs->reference.contents)) {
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
      if (Error error =
              results ? runs->compare(*results, argument).moveInto(failure)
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
  std::optional<LaunchRuns> runs;
  /// One of these is set once the compiled IR has been tried.
  std::optional<LentExecution> compiled;
  std::optional<ErrorReport> whyNotCompiled;
  /// Says how a result of the reference is poison, if one is.
  std::string poison;
};

Expected<std::unique_ptr<LaunchChecker>>
LaunchChecker::create(CompilerCache &compilers, unsigned jobs) {
  auto checker = std::make_unique<LaunchChecker>(compilers, jobs);
  for (std::unique_ptr<Device> *cpu :
       {&checker->cpus.forReferences, &checker->cpus.forCompiled})
    if (Error error = openCpu(/*keepsCode=*/true).moveInto(*cpu))
      return error;
  return checker;
}

Expected<Emulator &> LaunchChecker::emulatorFor(Compiler &compiler,
                                                DeviceKind kind) {
  std::scoped_lock lock(mutex);
  std::unique_ptr<Emulator> &emulator = emulators[&compiler];
  if (!emulator)
    if (Error error = openEmulator(compiler, kind == DeviceKind::SimtOptimized)
                          .moveInto(emulator))
      return error;
  return *emulator;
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
  trial.verdict.isTimedOut = trial.isTimedOut();
  return std::move(trial.verdict);
}

} // namespace trireduce
