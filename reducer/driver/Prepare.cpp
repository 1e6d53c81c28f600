#include "reducer/driver/Prepare.h"

#include "oracles/run/Examiner.h"
#include "pipeline/Release.h"
#include "pipeline/input/Consent.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace trireduce {
namespace {

/// A pass in a dump ran for the module's GPU, and not for its default one.
Pipeline forTarget(const Pipeline &pipeline, StringRef target) {
  std::vector<Pass> passes = pipeline.passes();
  if (target.consume_front("cuda:"))
    for (Pass &pass : passes)
      for (PassOption &option : pass.options)
        if (option.name == "compute-capability")
          option.value = target;
  return pipeline.withPasses(passes);
}

} // namespace

void PreparedCase::warnOfDifferences(Observer &observer) const {
  for (const std::string &note : source->notes)
    observer.onWarning(note);
  if (!resolved.unknownPasses.empty())
    observer.onWarning(resolved.describeUnknownPasses(*compiler) +
                       "; going on without");
  for (const std::string &note : resolved.optionNotes)
    observer.onWarning(note);
}

const OracleKind &
Preparer::oracleOf(const ExtractedReproducer &extracted) const {
  if (setup.oracle)
    return *setup.oracle;
  return oracleFor(extracted.failsInCodegen ? OracleStage::Codegen
                                            : OracleStage::Passes);
}

CompileSettings
Preparer::settingsOf(const ExtractedReproducer &extracted) const {
  const Reproducer &reproducer = extracted.reproducer;
  CompileSettings own = reproducer.settings;
  if (!choice.python.empty() || !choice.opt.empty())
    own = own.withoutSearchPath();
  if (own.target.empty())
    own.target = targetOf(reproducer.ir, reproducer.pipeline);
  // The options that it came with may be those of another vendor's back end.
  if (StringRef backend = StringRef(setup.settings.target).split(':').first;
      !backend.empty() && !StringRef(own.target).starts_with(backend))
    std::erase_if(own.options, [](StringRef option) {
      return !llvm::is_contained(
          {"num_warps", "num_stages", "enable_fp_fusion"},
          option.split('=').first);
    });
  own.isRecorded |= isEmulator(setup.device);
  return own.overriddenBy(setup.settings);
}

Error Preparer::noTarget(const Reproducer &reproducer) const {
  if (!reproducer.pipeline.empty())
    return badInput(loaded.name +
                    ": it names no target, which the stages after its passes "
                    "need. Give one, such as --target cuda:90.");
  return badInput(loaded.name +
                  ": it has no pipeline, and names no target. Give --target "
                  "hip:gfx942 or cuda:90 to run that back end's own stages, or "
                  "give --pipeline.");
}

Expected<Compiler &>
Preparer::compilerFor(const ExtractedReproducer &extracted) {
  CompilerChoice chosen = choice;
  chosen.allowUnregistered |= extracted.allowsUnregistered;
  if (!extracted.provenance.opt.empty())
    chosen.opt = extracted.provenance.opt;
  if (chosen.python.empty() && chosen.opt.empty())
    chosen.python = extracted.provenance.python;
  auto reproducer = asRequested(extracted);
  if (!reproducer)
    return reproducer.takeError();
  // Other passes than the input's own still run on the input's compiler.
  if (extracted.reproducer.needsTriton())
    reproducer->pipeline = extracted.reproducer.pipeline;
  CompileStage stage = compileStageOf(oracleOf(extracted).stage);
  if (stage == CompileStage::Codegen) {
    if (!chosen.opt.empty() ||
        (chosen.python.empty() && !reproducer->needsTriton()))
      return badInput("--oracle codegen goes on through Triton's own stages, "
                      "so it needs Triton IR and --python, not --opt.");
    if (reproducer->settings.target.empty())
      return noTarget(*reproducer);
  }
  Expected<Compiler &> compiler =
      compilers.get(chosen, *reproducer,
                    isEmulator(setup.device) && reproducer->needsTriton()
                        ? CompileStage::Codegen
                        : stage);
  latest = compiler ? &*compiler : nullptr;
  return compiler;
}

Expected<Reproducer>
Preparer::asRequested(const ExtractedReproducer &extracted) const {
  Reproducer reproducer = extracted.reproducer;
  reproducer.settings = settingsOf(extracted);
  if (!setup.pipeline)
    return reproducer;
  auto pipeline = Pipeline::parse(*setup.pipeline);
  if (!pipeline)
    return withContext("--pipeline", pipeline.takeError());
  reproducer.pipeline = reproducer.pipeline.withPasses(pipeline->passes());
  if (reproducer.needsTriton())
    reproducer.pipeline = reproducer.pipeline.withoutOuterAny();
  return reproducer;
}

Expected<Reproducer>
Preparer::withWholePipeline(const ExtractedReproducer &extracted) {
  auto reproducer = asRequested(extracted);
  if (!reproducer)
    return reproducer;
  Pipeline &pipeline = reproducer->pipeline;
  OracleStage stage = oracleOf(extracted).stage;
  bool needsLowering = stage == OracleStage::Codegen &&
                       !pipeline.lowersToLlvm() &&
                       !StringRef(reproducer->ir).contains("llvm.func");
  // The emulator and a GPU run the remaining stages in any case, and a fault
  // needs none.
  bool needsNone =
      stage == OracleStage::Run || isEmulator(setup.device) ||
      (setup.device != DeviceKind::Cpu && setup.settings.target.empty());
  if (needsNone || (!pipeline.empty() && !needsLowering))
    return reproducer;
  if (!reproducer->needsTriton())
    return badInput(loaded.name +
                    ": it has no pipeline. Give one, as in --pipeline "
                    "'canonicalize,cse', or copy the '{-# ... #-}' block that "
                    "the compiler printed after the IR.");
  if (reproducer->settings.target.empty())
    return noTarget(*reproducer);
  Expected<Compiler &> triton = compilerFor(extracted);
  auto stages =
      triton ? triton->remainingStages(*reproducer) : triton.takeError();
  if (!stages)
    return stages.takeError();
  std::vector<Pass> passes = pipeline.passes();
  llvm::append_range(passes, stages->pipeline.passes());
  reproducer->ir = std::move(stages->ir);
  pipeline = pipeline.withPasses(passes);
  return reproducer;
}

/// What the user wrote on the command line has their consent.
bool Preparer::trustsPipelineOf(const ExtractedReproducer &extracted) const {
  return setup.trustsPassOptions || setup.pipeline ||
         extracted.provenance.isOwnPipeline;
}

Error Preparer::checkWritten(const ExtractedReproducer &extracted) const {
  if (setup.trustsPassOptions)
    return Error::success();
  const Reproducer &input = extracted.reproducer;
  SideEffect effect = trustsPipelineOf(extracted)
                          ? findWrittenSideEffect(input.withPipeline({}))
                          : findWrittenSideEffect(input);
  return effect ? needsConsent(*effect) : Error::success();
}

Error Preparer::checkParsed(PreparedCase &prepared) const {
  auto effect =
      findSideEffect(*prepared.compiler, prepared.testCase.reproducer);
  if (!effect)
    return effect.takeError();
  prepared.hasSideEffect = effect->has_value();
  return *effect && !trustsPipelineOf(*prepared.source) ? needsConsent(**effect)
                                                        : Error::success();
}

std::string Preparer::findLaunchFile(const TestCase &testCase) const {
  std::string path = launchPathFor(loaded.name);
  return isTritonIr(testCase.reproducer.ir) && llvm::sys::fs::exists(path)
             ? path
             : "";
}

Error Preparer::addLaunch(PreparedCase &prepared) const {
  TestCase &testCase = prepared.testCase;
  std::string path = setup.launchPath;
  if (path.empty()) {
    testCase.launch = prepared.source->provenance.launch;
    path = findLaunchFile(testCase);
    if (testCase.launch || path.empty())
      return Error::success();
    observer.onProgress("Using the launch " + path);
  }
  return Launch::read(path).moveInto(testCase.launch);
}

Expected<PreparedCase> Preparer::prepare(const ExtractedReproducer &extracted) {
  if (Error error = checkWritten(extracted))
    return error;
  PreparedCase prepared{.source = &extracted, .oracle = &oracleOf(extracted)};
  Reproducer &reproducer = prepared.testCase.reproducer;
  if (Error error = withWholePipeline(extracted).moveInto(reproducer))
    return error;
  Expected<Compiler &> compiler = compilerFor(extracted);
  if (!compiler)
    return compiler.takeError();
  prepared.compiler = &*compiler;
  bool isRun = runsProgram(prepared.oracle->stage);
  if (isRun && isTritonIr(reproducer.ir))
    reproducer.pipeline = beforeLowering(reproducer.pipeline);
  if (Error error = resolve(*compiler, reproducer).moveInto(prepared.resolved))
    return error;
  if (extracted.isDump && !setup.pipeline)
    prepared.resolved.pipeline =
        forTarget(prepared.resolved.pipeline, reproducer.settings.target);
  reproducer.pipeline = prepared.resolved.pipeline;
  if (llvm::is_contained(prepared.resolved.unknownPasses,
                         "iree-op-pipeline-adaptor") &&
      !setup.skipsUnknownPasses)
    return asRejection(missing(
        "iree-compile wrote this pipeline with iree-op-pipeline-adaptor in "
        "place of the passes that it nests, so no tool can run it. Give --opt "
        "iree-opt --pipeline iree-transformation-pipeline, and each of "
        "iree-compile's flags with --opt-arg."));
  if (!prepared.resolved.unknownPasses.empty() && !setup.skipsUnknownPasses)
    return withReleaseHint(
        asRejection(missing(
            prepared.resolved.describeUnknownPasses(*compiler) +
            ". Choose the compiler that wrote the reproducer with --python "
            "or --opt, or go on without them with --skip-unknown-passes.")),
        extracted.reproducer, compiler->info());
  if (Error error = checkParsed(prepared))
    return error;
  if (!isRun)
    prepared.skippedLaunch = findLaunchFile(prepared.testCase);
  else if (Error error = addLaunch(prepared))
    return error;
  return prepared;
}

Expected<PreparedCase>
Preparer::announced(Expected<PreparedCase> prepared) const {
  if (!prepared)
    return prepared;
  if (!setup.oracle && prepared->source->failsInCodegen)
    observer.onProgress("It failed after the passes, so this uses --oracle " +
                        prepared->oracle->name + ".");
  const Reproducer &reproducer = prepared->testCase.reproducer;
  const CompileSettings &settings = reproducer.settings;
  observer.onDetail("Reproducer: " + prepared->source->describe());
  observer.onDetail("Oracle: " + prepared->oracle->name);
  observer.onDetail("Pipeline: " + reproducer.pipeline.str());
  if (!settings.target.empty())
    observer.onDetail("Target: " + settings.target);
  for (const std::string &option : settings.options)
    observer.onDetail("Compile option: " + option);
  for (const auto &[name, value] : settings.environment)
    observer.onDetail("Environment: " + Twine(name) + "=" + value);
  return prepared;
}

Expected<PreparedCase> Preparer::prepareForScript() {
  const ExtractedReproducer &extracted = *loaded.choices().at(0);
  if (Error error = checkWritten(extracted))
    return error;
  Expected<Compiler &> compiler = compilerFor(extracted);
  auto reproducer = compiler ? asRequested(extracted) : compiler.takeError();
  if (!reproducer)
    return reproducer.takeError();
  PreparedCase prepared{
      &extracted, &*compiler, &oracleOf(extracted), {std::move(*reproducer)}};
  if (Error error = checkParsed(prepared))
    return error;
  return announced(std::move(prepared));
}

Expected<PreparedCase> Preparer::prepareToRun() {
  const ExtractedReproducer &extracted = *loaded.choices().at(0);
  Expected<Compiler &> compiler = compilerFor(extracted);
  if (!compiler)
    return compiler.takeError();
  PreparedCase prepared{&extracted,
                        &*compiler,
                        &oracleOf(extracted),
                        {{extracted.reproducer.ir, {}, settingsOf(extracted)}}};
  if (Error error = addLaunch(prepared))
    return error;
  return prepared;
}

DetectorContext Preparer::contextFor(const PreparedCase &prepared) const {
  const ExtractedReproducer &source = *prepared.source;
  // The IR may be one file of a folder, or one that a log names.
  bool hasOwnFile = llvm::sys::fs::is_regular_file(source.origin);
  return {.compiler = *prepared.compiler,
          .stage = prepared.oracle->stage,
          .observer = observer,
          .inputName = hasOwnFile ? source.origin : loaded.name,
          .limits = setup.limits,
          .device = setup.device,
          .seed = setup.seed,
          .realPipeline = source.provenance.realPipeline,
          .logLines = source.logLines,
          .skippedLaunch = prepared.skippedLaunch};
}

Expected<Failure> Preparer::detect(const PreparedCase &prepared) const {
  auto detector = prepared.oracle->createDetector(contextFor(prepared));
  if (!detector)
    return detector.takeError();
  return (*detector)->detect(prepared.testCase, setup.limits.forFirstRun());
}

} // namespace trireduce
