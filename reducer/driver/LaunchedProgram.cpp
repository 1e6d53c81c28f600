#include "reducer/driver/LaunchedProgram.h"

#include "oracles/run/Devices.h"
#include "oracles/run/Examiner.h"
#include "reducer/report/LaunchScript.h"
#include "support/Files.h"
#include "support/Interrupt.h"

namespace trireduce {

LaunchInput LaunchInput::of(const Finding &finding, Setup setup) {
  ExtractedReproducer source = finding.source.value();
  Pipeline &pipeline = source.reproducer.pipeline;
  bool isWrong = finding.blame == Finding::Blame::Compiler;
  setup.oracle =
      &oracleFor(isWrong ? OracleStage::Comparison : OracleStage::Run);
  setup.settings.target.clear();
  if (finding.device != DeviceKind::Cpu)
    setup.device = finding.device;
  if (isWrong)
    source.provenance.realPipeline = pipeline;
  std::vector<Pass> passes = pipeline.passes();
  while (!finding.failure.pass.empty() && !isEmulator(finding.device) &&
         passes.back().name != finding.failure.pass)
    passes.pop_back();
  // A GPU or the emulator takes TTIR through all of Triton's stages by itself.
  if (finding.device != DeviceKind::Cpu &&
      !StringRef(source.reproducer.ir).contains("ttg.num-warps"))
    passes.clear();
  pipeline = pipeline.withPasses(passes);
  return {{finding.kernel, {{std::move(source)}}},
          std::move(setup),
          finding.tests.empty() ? "" : finding.tests[0]};
}

Expected<LaunchedProgram> LaunchedProgram::run(const InputSource &source,
                                               const Setup &setup,
                                               unsigned jobs,
                                               Observer &observer) {
  LaunchLedger ledger;
  auto program = CapturedProgram::run(source, setup,
                                      {.checks = true,
                                       .device = setup.device,
                                       .jobs = jobs,
                                       .keepsUnlaunched = true},
                                      ledger, observer);
  if (!program)
    return program.takeError();
  LaunchedProgram launched{.program = std::move(*program),
                           .launches = ledger.launches,
                           .isIncomplete = !ledger.unchecked.empty()};
  for (const Unchecked &one : ledger.unchecked)
    observer.onWarning("not checked: " + one.str());
  bool compares = setup.oracle->stage == OracleStage::Comparison;
  for (const Finding &finding : ledger.findings) {
    bool isWanted = compares == (finding.blame == Finding::Blame::Compiler);
    if (isWanted && finding.source) {
      launched.failing.push_back(LaunchInput::of(finding, setup));
      continue;
    }
    // A launch with a bug of its own is compared with nothing.
    launched.isIncomplete |= compares || isWanted;
    observer.onWarning(finding.kernel +
                       " has a failure that this does not reduce, "
                       "and that `tri-reduce check` describes: " +
                       finding.headline());
  }
  for (const CompiledKernel &kernel : ledger.unlaunched) {
    ExtractedReproducer seeded = kernel.source;
    Pipeline &pipeline = seeded.reproducer.pipeline;
    seeded.origin = kernel.name;
    pipeline = compares ? beforeLowering(pipeline) : Pipeline();
    if (compares)
      seeded.provenance.realPipeline = pipeline;
    if (isEmulator(setup.device) && isTtir(seeded.reproducer.ir))
      pipeline = Pipeline();
    launched.unlaunched.push_back(
        {{kernel.name, {{std::move(seeded)}}}, setup});
  }
  for (const Compilation &failed : launched.program.compilations)
    if (failed.fate != Compilation::Fate::Caught) {
      launched.isIncomplete = true;
      observer.onWarning(failed.kernelName +
                         " does not compile, so it is not "
                         "checked. Leave out --oracle to reduce that.");
    }
  return launched;
}

Expected<LaunchInput> LaunchedProgram::choose(size_t pick) const {
  if (Error error = checkPickOfLaunch(pick, failing.size()))
    return error;
  if (!failing.empty())
    return failing[std::max<size_t>(pick, 1) - 1];
  if (isIncomplete)
    return missing(
        "no launch shows that failure, but not all could be checked.");
  if (unlaunched.empty() && launches == 0)
    return missing(
        "the program launched no kernel, so nothing was checked. If it "
        "needs a GPU that this machine lacks, add --target cuda:90 or "
        "hip:gfx942.");
  if (unlaunched.empty())
    return makeError(ExitCode::Negative,
                     "the program does not fail: none of its " +
                         countOf(launches, "launch") + " shows that failure.");
  LaunchInput all{{"the program"}, unlaunched[0].setup};
  for (const LaunchInput &one : unlaunched)
    llvm::append_range(all.input.input.reproducers,
                       one.input.input.reproducers);
  return all;
}

Error writeLaunchScript(const ReduceResult &result, StringRef reproducerPath,
                        StringRef path, CompilerCache &compilers,
                        Observer &observer) {
  const TestCase &testCase = result.reduction.result;
  Expected<Compiler &> compiler = compilers.get(
      result.replay.compiler.choice, testCase.reproducer, CompileStage::Passes);
  BatchObserver details(observer, "the script");
  auto devices = compiler
                     ? Devices::open(result.replay.device, *compiler, details)
                     : compiler.takeError();
  if (!devices)
    return devices.takeError();
  Limits limits{.seconds = 60, .cancelled = isInterruptOverdue};
  auto program = readProgram(*compiler, testCase.reproducer, limits);
  auto parameters =
      program ? parametersOf(program->module) : program.takeError();
  if (!parameters)
    return parameters.takeError();
  // The script gets what the whole pipeline makes, whose wrong elements may be
  // others.
  bool isReal = result.realPipeline && !devices->lowered();
  auto run =
      Examiner(Examiner::Goal::Miscompile, *compiler, *devices->cpu,
               devices->gpu.get(), devices->emulator.get())
          .examineCandidate(isReal ? testCase.withPipeline(*result.realPipeline)
                                   : testCase,
                            {limits}, Isolation::Warm);
  if (!run)
    return run.takeError();
  return writeFile(path,
                   formatLaunchScript({testCase, *parameters, result.failure,
                                       run->difference, compiler->info().name,
                                       reproducerPath}));
}

} // namespace trireduce
