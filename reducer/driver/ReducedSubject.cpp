#include "reducer/driver/ReducedSubject.h"

#include "reducer/explain/FormRunner.h"

namespace trireduce {
namespace {

using Kind = KernelForm::Kind;

/// Returns the earliest IR of the kernel that is known besides `whole`, or "".
std::string earlierIr(const ExplainedInput &input, const TestCase &whole) {
  if (input.compilation)
    return input.compilation->earliestIr;
  const Input &read = input.ir->input;
  // A folder of Triton's cache holds the kernel after each stage.
  for (const ExtractedReproducer &other : read.reproducers)
    if (const std::string &ir = other.reproducer.ir;
        isTtir(ir) && !isTtir(whole.reproducer.ir) &&
        kernelNameIn(ir) == kernelNameIn(whole.reproducer.ir))
      return ir;
  return read.earliestIr;
}

/// Returns the forms that may show the failure, the most faithful first.
std::vector<KernelForm> candidateForms(const ExplainedInput &input,
                                       const ReducedSubject &known) {
  const std::optional<Compilation> &compilation = input.compilation;
  TestCase start =
      known.whole ? known.whole->testCase.withPipeline({}) : TestCase();
  CompileSettings &settings = start.reproducer.settings;
  Config options =
      known.whole ? optionsIn(known.whole->testCase.reproducer) : Config();
  if (compilation) {
    settings.target = compilation->target;
    for (const auto &[name, value] : compilation->tuning.options)
      if (name == "num_warps" || name == "num_ctas")
        options[name] = value;
  }
  settings.options = spelled(options);
  settings.startsFromFrontEnd = true;

  std::vector<KernelForm> forms;
  if (compilation && compilation->kernel &&
      (compilation->losses.empty() || !known.whole)) {
    forms.push_back({Kind::Source, start.withIr("")});
    forms.back().testCase.kernel =
        kernelFor(*compilation, {}, input.setup).second;
  }
  if (!known.whole)
    return forms;
  const TestCase &whole = known.whole->testCase;
  if (std::string ir = earlierIr(input, whole);
      !ir.empty() && !settings.target.empty())
    forms.push_back({Kind::OwnStages, start.withIr(std::move(ir))});
  const std::optional<Pipeline> &real =
      known.whole->source->provenance.realPipeline;
  if (auto form =
          KernelForm::withOwnStages(real ? whole.withPipeline(*real) : whole))
    forms.push_back(std::move(*form));
  forms.push_back({Kind::AsGiven, whole});
  if (known.reduced)
    forms.push_back({Kind::Reduced, known.reduced->reduction.result});
  return forms;
}

/// A form that does not fail here would pass on every release, for no reason.
Expected<bool> showsFailure(const KernelForm &form, const Subject &subject,
                            CompilerCache &compilers, Observer &observer) {
  if (!subject.compiler.hasTritonStages)
    return false;
  auto result =
      FormRunner(subject, subject.compiler.choice, compilers).run(form);
  if (result.errorIsA<Interruption>())
    return result.takeError();
  if (result && subject.showsAs(result->failure))
    return true;
  observer.onDetail("The failure does not show in " + form.describe() + ": " +
                    (!result           ? toString(result.takeError())
                     : result->failure ? result->failure.headline()
                                       : "it passes"));
  return false;
}

Error reduceInto(ReducedSubject &known, ExplainedInput &input,
                 const CompilerChoice &choice, const SearchSettings &search,
                 CompilerCache &compilers, Observer &observer) {
  LoadedInput &loaded = *input.ir;
  Preparer preparer(loaded, choice, input.setup, compilers, observer);
  if (Error error = preparer.prepareFailing().moveInto(known.whole))
    return error;
  loaded.pick = loaded.numberOf(*known.whole->source);
  // A crash needs no launch, but one lets a workaround's results be checked.
  if (!known.whole->testCase.launch)
    if (Error error = preparer.addLaunch(*known.whole))
      return error;
  return reduceLoaded(loaded, choice, input.setup, search, "", compilers,
                      observer)
      .moveInto(known.reduced);
}

/// Fills in all of the subject but its forms.
Error describeInto(ReducedSubject &known, const ExplainedInput &input,
                   CompilerCache &compilers) {
  Subject &subject = known.subject;
  const std::optional<PreparedCase> &whole = known.whole;
  const std::optional<ReduceResult> &reduced = known.reduced;
  subject = {.failure = reduced && input.failure.pass.empty()
                            ? reduced->inputFailure
                            : input.failure,
             .resource = input.resource,
             .isFlaky = reduced && reduced->inputRate,
             .oracle = whole ? whole->oracle : &oracleFor(OracleStage::Codegen),
             .limits = input.setup.limits,
             .device = input.setup.device,
             .seed = input.setup.seed};
  // Each trial that still hangs takes the whole limit.
  if (constexpr double secondsForHang = 10;
      subject.failure.kind == Failure::Kind::Hang && !subject.limits.seconds)
    subject.limits.seconds = secondsForHang;
  if (whole) {
    subject.compiler = whole->compiler->info();
    subject.kernelName = kernelNameIn(whole->testCase.reproducer.ir);
    subject.tuning.options = optionsIn(whole->testCase.reproducer);
  }
  if (!input.compilation || !input.compilation->kernel)
    return Error::success();
  auto [python, kernel] = kernelFor(*input.compilation, {}, input.setup);
  Expected<Compiler &> compiler = compilers.get(python, kernel);
  if (!compiler)
    return compiler.takeError();
  subject.compiler = compiler->info();
  subject.kernelName = input.compilation->kernelName;
  subject.tuning = input.compilation->tuning;
  subject.origins = input.compilation->origins;
  return Error::success();
}

} // namespace

Expected<ReducedSubject>
ReducedSubject::of(ExplainedInput &input, const CompilerChoice &choice,
                   const SearchSettings &search, bool needsAllForms,
                   CompilerCache &compilers, Observer &observer) {
  ReducedSubject known;
  if (Error error = input.ir ? reduceInto(known, input, choice, search,
                                          compilers, observer)
                             : Error::success()) {
    // The source may fail where its IR does not.
    if (!input.failure || error.isA<Interruption>())
      return error;
    known.whyUnreduced = takeReport(std::move(error)).message;
  }
  if (Error error = describeInto(known, input, compilers))
    return error;
  for (KernelForm &form : candidateForms(input, known)) {
    bool fails = known.reduced && form.kind >= Kind::AsGiven;
    if (!fails && (needsAllForms || known.subject.forms.empty()))
      if (Error error = unlessInterrupted(
              showsFailure(form, known.subject, compilers, observer)
                  .moveInto(fails)))
        return error;
    if (fails)
      known.subject.forms.push_back(std::move(form));
  }
  return known;
}

} // namespace trireduce
