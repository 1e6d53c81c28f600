#include "reducer/explain/FormRunner.h"

#include "oracles/run/Examiner.h"
#include "reducer/explain/Explanation.h"
#include "reducer/explain/WatchedCompiler.h"
#include "reducer/explain/WorkaroundModule.h"
#include "support/Interrupt.h"
#include "support/Json.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

using Kind = KernelForm::Kind;

/// Does to IR what another argument of `tl.range` would have done.
std::string withLoopAttribute(StringRef ir, const Change &change) {
  std::string attribute = "tt." + change.name,
              pattern = "tt\\." + change.name + " = \\d+";
  if (change.value == "False" || change.value == "None")
    return replaceAll(ir, attribute, "unused_" + change.name);
  return Regex(pattern.c_str())
      .replace(ir, (attribute + " = " + change.value).c_str());
}

/// Makes the changes that take effect before a pipeline is built.
Reproducer changed(Reproducer reproducer, const Changes &changes) {
  CompileSettings chosen;
  for (const Change &change : changes)
    if (change.kind == Change::Kind::Option)
      chosen.options.push_back(
          change.name + "=" + (change.value == "None" ? "null" : change.value));
    else if (change.kind == Change::Kind::Setting)
      chosen.environment[change.name] = change.value;
    else if (change.kind == Change::Kind::LoopAttribute)
      reproducer.ir = withLoopAttribute(reproducer.ir, change);
  reproducer.settings = reproducer.settings.overriddenBy(chosen);
  return reproducer;
}

/// Returns `reproducer` with the release's own passes after those that it has.
Expected<Reproducer> withRemainingStages(Compiler &compiler, Kind kind,
                                         const Reproducer &reproducer) {
  // A stage's passes do not depend on the IR, so an empty module shows them.
  bool resumes = kind == Kind::RestOfTtgirStage;
  auto stages = compiler.remainingStages(
      resumes ? reproducer.withIr("module {}") : reproducer);
  if (!stages)
    return stages;
  std::vector<Pass> passes = reproducer.pipeline.passes(),
                    rest = stages->pipeline.passes();
  if (resumes) {
    stages->ir = reproducer.ir;
    auto last =
        std::ranges::find(rest, "convert-triton-to-tritongpu", &Pass::name);
    if (last != rest.end())
      rest.erase(rest.begin(), last + 1);
  }
  llvm::append_range(passes, rest);
  return stages->withPipeline(reproducer.pipeline.withPasses(passes));
}

} // namespace

bool lacksLinker(const Failure &failure) {
  static const Regex unfit = "unknown abi version|ROCm linker .* not found";
  return unfit.matches(failure.message);
}

/// One call of `FormRunner::run`.
struct FormRunner::Run {
  Expected<FormResult> ofSource(const KernelForm &form) {
    const TestCase &testCase = form.testCase;
    Expected<Compiler &> compiler = runner.open(form);
    if (!compiler)
      return compiler.takeError();
    KernelJob job{.input = *testCase.kernel,
                  .lastStage = "llir",
                  .print = KernelJob::Print::Resources,
                  .isolation = Isolation::Forked,
                  .isForeign =
                      runner.choice.python != subject.compiler.choice.python};
    if (!changes.empty())
      if (Error error =
              writeWorkaroundModule(subject, changes).moveInto(job.prelude))
        return error;
    // The first run names the pass that fails, and the second leaves no doubt
    // that none does.
    auto resources = compile(*compiler, job);
    if (!resources || result.failure)
      return finish(resources.takeError());
    if (Error error = checkResources(*resources); error || result.failure)
      return finish(std::move(error));
    job.lastStage.clear();
    job.isExact = true;
    constexpr unsigned runsIfFlaky = 5;
    job.isolation = subject.isFlaky ? Isolation::Fresh : Isolation::Forked;
    for (unsigned runs = subject.isFlaky ? runsIfFlaky : 1; runs > 0; --runs)
      if (Error error = compile(*compiler, job).takeError();
          error || result.failure)
        return finish(std::move(error));
    result.reachedBinary = true;
    if (!runsProgram(subject.oracle->stage))
      return result;
    job.print = KernelJob::Print::FrontEndIr;
    auto ir = compile(*compiler, job);
    if (!ir)
      return ir.takeError();
    KernelForm asIr{Kind::OwnStages, testCase.withIr(std::move(*ir))};
    asIr.testCase.reproducer.settings.startsFromFrontEnd = true;
    return ofIr(asIr);
  }

  Expected<FormResult> ofIr(const KernelForm &form) {
    TestCase testCase = form.testCase;
    Reproducer &reproducer = testCase.reproducer;
    reproducer = changed(std::move(reproducer), changes);
    Expected<Compiler &> compiler = runner.open({form.kind, testCase});
    if (!compiler)
      return compiler.takeError();
    bool isRun = runsProgram(subject.oracle->stage),
         goesOn = form.kind < Kind::AsGiven ||
                  subject.oracle->stage == OracleStage::Codegen ||
                  (!changes.empty() && compiler->info().hasTritonStages &&
                   !reproducer.settings.target.empty());
    if (Error error = buildPipeline(*compiler, form.kind, goesOn, reproducer))
      return error;
    auto pattern =
        std::ranges::find(changes, Change::Kind::Pattern, &Change::kind);
    std::optional<WatchedCompiler> watched;
    if (pattern != changes.end())
      watched.emplace(*compiler, RewriteWatch{.skippedPattern = pattern->name});
    Compiler &chosen = watched ? *watched : *compiler;

    if (goesOn ? !result.reachedBinary : !isRun) {
      const OracleKind &oracle =
          oracleFor(goesOn ? OracleStage::Codegen : OracleStage::Passes);
      if (Error error = detect(chosen, oracle, testCase);
          error || result.failure)
        return finish(std::move(error));
      result.reachedBinary = goesOn;
    }
    if (!isRun && (!testCase.launch || changes.empty()))
      return result;
    if (isTritonIr(reproducer.ir))
      reproducer.pipeline = beforeLowering(reproducer.pipeline);
    Error error = detect(
        chosen, isRun ? *subject.oracle : oracleFor(OracleStage::Comparison),
        testCase);
    result.hasCheckedResults = !error;
    if (isRun || !error.isA<Rejection>())
      return finish(std::move(error));
    result.whyUnchecked = takeReport(std::move(error)).message;
    return result;
  }

  const FormRunner &runner;
  const Subject &subject;
  const Changes &changes;
  const Limits limits;
  FormResult result;

private:
  Expected<FormResult> finish(Error error) {
    if (error)
      return error;
    return result;
  }

  /// Takes back a failure that is the machine's, and not the kernel's.
  Error excuseLinker() {
    if (!lacksLinker(result.failure) || lacksLinker(subject.failure))
      return Error::success();
    if (result.failure.pass != "make_hsaco")
      return cannotExplain(result.failure.message);
    result.failure = {};
    result.isUnlinked = true;
    return Error::success();
  }

  /// Sets the failure, and returns what the job has printed.
  Expected<std::string> compile(Compiler &compiler, const KernelJob &job) {
    auto outcome = compiler.compile(job, limits);
    if (!outcome)
      return outcome.takeError();
    if (outcome->end == Outcome::End::Cancelled)
      return interrupted();
    result.failure = classify(*outcome);
    if (Error error = excuseLinker())
      return error;
    if (result.failure.beforePasses)
      return cannotExplain("the script does not load there: " +
                           printable(result.failure.message, 400));
    return std::move(outcome->output);
  }

  Error checkResources(StringRef printed) {
    if (!subject.resource)
      return Error::success();
    auto value = parseJson(printed);
    if (!value)
      return value.takeError();
    const std::string &name = subject.resource->name;
    const json::Object *needs = value->getAsObject();
    std::optional<int64_t> needed =
        needs ? needs->getInteger(name) : std::nullopt;
    if (!needed)
      return cannotExplain("a compilation does not tell its need of " + name);
    if (int64_t limit = subject.resource->limit; *needed > limit)
      result.failure = ResourceLimit{name, *needed, limit}.asFailure();
    return Error::success();
  }

  /// With `goesOn`, the pipeline then ends in the LLVM dialect.
  Error buildPipeline(Compiler &compiler, Kind kind, bool goesOn,
                      Reproducer &reproducer) const {
    auto resolved = resolve(compiler, reproducer);
    if (!resolved)
      return resolved.takeError();
    if (!resolved->unknownPasses.empty())
      return cannotExplain(resolved->describeUnknownPasses(compiler));
    reproducer.pipeline = std::move(resolved->pipeline);
    if (goesOn && !reproducer.pipeline.lowersToLlvm() &&
        !StringRef(reproducer.ir).contains("llvm.func"))
      if (Error error = withRemainingStages(compiler, kind, reproducer)
                            .moveInto(reproducer))
        return error;
    std::vector<Pass> passes = reproducer.pipeline.passes();
    for (const Change &change : changes)
      if (change.kind == Change::Kind::Pass)
        std::erase_if(
            passes, [&](const Pass &pass) { return pass.name == change.name; });
    reproducer.pipeline = reproducer.pipeline.withPasses(passes);
    return Error::success();
  }

  Error detect(Compiler &compiler, const OracleKind &oracle,
               const TestCase &testCase) {
    Observer silent;
    auto detector = oracle.createDetector(
        subject.contextFor(oracle, compiler, silent, "the IR"));
    if (!detector)
      return detector.takeError();
    if (Error error =
            (*detector)->detect(testCase, limits).moveInto(result.failure))
      return error;
    if (subject.isFlaky && !result.failure) {
      // This repeats the run in new processes, as for the input of a reduction.
      auto baseline = (*detector)->createOracle(testCase);
      if (!baseline)
        return baseline.takeError();
      result.failure = *baseline ? (*baseline)->failure : Failure();
    }
    if (Error error = excuseLinker())
      return error;
    if (limits.isCancelled())
      return interrupted();
    return result.failure.beforePasses
               ? cannotExplain(result.failure.headline())
               : Error::success();
  }
};

Expected<Compiler &> FormRunner::open(const KernelForm &form) const {
  if (form.testCase.kernel)
    return compilers.get(choice.python, *form.testCase.kernel);
  // The stages load when they are first asked for, so one compiler serves all.
  return compilers.get(choice, form.testCase.reproducer, CompileStage::Passes);
}

Expected<FormResult> FormRunner::run(const KernelForm &form,
                                     const Changes &changes,
                                     const Cancelled &cancelled) const {
  Limits limits = subject.limits.forFirstRun();
  limits.cancelled = [&] {
    return wasInterrupted() || (cancelled && cancelled());
  };
  Run run{*this, subject, changes, std::move(limits)};
  return form.kind == Kind::Source ? run.ofSource(form) : run.ofIr(form);
}

} // namespace trireduce
