/// The part of `Examiner` that holds lowered code against the reference.

#include "oracles/devices/Abi.h"
#include "oracles/run/Examiner.h"
#include "oracles/run/FirstWrongOp.h"
#include "pipeline/Numbers.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

void blameOp(const ThreadEvent &event, StringRef what, Failure &failure) {
  failure.kind = Kind::WrongResult;
  failure.message = (what + " in the lowering of " + event.op).str();
  failure.detail =
      event.detail + (failure.detail.empty() ? "" : "; ") + failure.detail;
  failure.op = event.op;
  failure.location = event.location;
}

} // namespace

Error Examiner::emulate(const Reference &reference, const Program &compiled,
                        const RunSettings &settings,
                        const EmulationSettings &emulation, RunResult &result,
                        Emulation &observed) {
  Error error = compare(
      reference, compiled, settings, result,
      [&](const Launch &launch,
          const RunSettings &within) -> Expected<Execution> {
        auto execution = emulator->emulate(compiled, launch, within, emulation);
        if (!execution || !execution->emulation)
          return execution;
        observed = *execution->emulation;
        // An endless run is stopped by its steps, so this one was only slow.
        if (const Failure &failure = execution->failure;
            failure.hitsLimit() && failure.detail.empty())
          return asRejection(
              missing(failure.kind == Kind::Hang
                          ? "the emulation takes more than " +
                                formatSeconds(within.limits.seconds) +
                                ". Give a smaller launch, or raise --timeout."
                          : "the emulation takes more than " +
                                std::to_string(within.limits.megabytes) +
                                " MB. Give a smaller launch, or raise "
                                "--memory-limit."));
        return execution;
      });
  if (error || (!observed.disagreement && !observed.lanesCollide))
    return error;
  // A reduction must not make a wrong result depend on the lane that wins.
  if (observed.lanesCollide)
    result.benignUndefined.insert("lanes that meet at an address");
  if (!result.failure && !emulation.lastLaneWins) {
    EmulationSettings other = emulation;
    other.lastLaneWins = true;
    return emulate(reference, compiled, settings, other, result, observed);
  }
  // Copies that differ rightly give a right result whichever of them wins.
  if (observed.disagreement && result.failure.kind == Kind::WrongResult)
    result.failure = observed.disagreement;
  return Error::success();
}

Error Examiner::blameLowering(
    const Reference &reference, const Program &compiled,
    const RunSettings &settings,
    const std::optional<ThreadEvent> &disagreeingStore, RunResult &result) {
  auto staged = emulator->withLayouts(compiled, settings.limits);
  if (!staged)
    return staged.takeError();
  const Program &layouts = std::get<Program>(*staged);
  // If the CPU cannot run the TTGIR, there is no telling whose fault it is.
  RunResult tiles{.launch = result.launch};
  if (Error error = compareOn(cpu, reference, layouts, settings, tiles))
    return unlessRejected(std::move(error));
  if (tiles.failure) {
    result.failure = std::move(tiles.failure);
    result.difference = std::move(tiles.difference);
    result.wrongBeforeLowering = RunResult::Wrong::Always;
    return Error::success();
  }
  if (!disagreeingStore)
    return result.difference
               ? blameDifference(reference, compiled, layouts, settings, result)
               : Error::success();
  auto culprit = probe(reference, layouts, result.launch, settings,
                       disagreeingStore->program);
  if (!culprit)
    return culprit.takeError();
  // With a message of its own, a reduction keeps the disagreement.
  if (*culprit && (*culprit)->op != disagreeingStore->op)
    blameOp(**culprit, "copies of a value differ", result.failure);
  return Error::success();
}

Expected<std::optional<ThreadEvent>>
Examiner::probe(const Reference &reference, const Program &layouts,
                const Launch &launch, const RunSettings &settings,
                std::vector<int64_t> id) {
  auto parameters = parametersOf(layouts.module);
  if (!parameters)
    return parameters.takeError();
  return findFirstWrongOp(
      *emulator, cpu, layouts,
      AdaptedLaunch::of(launch, reference.parameters, *parameters).launch,
      {settings.limits}, std::move(id));
}

Error Examiner::blameDifference(const Reference &reference,
                                const Program &compiled, const Program &layouts,
                                const RunSettings &settings,
                                RunResult &result) {
  // The block to probe is the one that has written a wrong value.
  const Difference &difference = result.difference;
  Emulation observed;
  RunResult watched{.launch = result.launch};
  if (Error error =
          emulate(reference, compiled, settings,
                  {.checksConversions = true,
                   .watchedByte = std::pair(difference.buffer,
                                            difference.elements[0].index *
                                                bytesOf(difference.type))},
                  watched, observed))
    return error;
  std::optional<ThreadEvent> &writer = observed.writer, culprit;
  if (Error error = probe(reference, layouts, result.launch, settings,
                          writer ? writer->program : std::vector<int64_t>(3))
                        .moveInto(culprit))
    return error;
  // A pass may have allowed a lower precision, which the lowering then uses.
  if (RunResult varied{.launch = result.launch}; !culprit) {
    if (Error error = compareVaried(reference, layouts, settings, varied))
      return error;
    if (varied.failure && varied.difference) {
      result.failure.message =
          "values differ, since the passes lower the precision";
      result.wrongBeforeLowering = RunResult::Wrong::WhenVaried;
      return Error::success();
    }
  }
  // With every value right, it is the write itself that is wrong.
  if (!culprit && writer) {
    culprit = writer;
    culprit->detail = "last written by " + writer->detail;
  }
  if (culprit) {
    blameOp(*culprit, "values differ", result.failure);
  } else {
    result.failure.message = "values differ in the lowering";
    result.failure.detail += "; no thread writes it";
  }
  return Error::success();
}

Error Examiner::compareLowered(const Reference &reference,
                               const Program &compiled,
                               const RunSettings &settings, RunResult &result) {
  Emulation observed;
  if (Error error = emulate(reference, compiled, settings,
                            {.checksConversions = true}, result, observed))
    return error;
  result.shortfall = observed.shortfall;
  Failure &failure = result.failure;
  // A change of layout only moves values. So if the copies of one disagree
  // there, an earlier op has made them differ.
  if (const auto &store = observed.disagreeingStore;
      failure.kind == Kind::Race && store && store->op == "ttg.convert_layout")
    return blameLowering(reference, compiled, settings, store, result);
  if (!failure.pass.empty() || failure.kind == Kind::Race)
    return Error::success();
  if (observed.wrongConversion) {
    failure.detail = result.difference ? failure.detail : "";
    result.referenceProblem.clear();
    blameOp(*observed.wrongConversion, "a conversion is inexact", failure);
    return Error::success();
  }
  if (!failure && result.referenceProblem.empty() && emulator->optimizesToo()) {
    if (Error error = emulate(reference, compiled, settings,
                              {.optimizes = true}, result, observed))
      return error;
    if (failure)
      failure = afterOptimizer(std::move(failure));
  } else if (failure) {
    if (Error error =
            blameLowering(reference, compiled, settings, std::nullopt, result))
      return error;
  }
  // The lowering may rely on what the kernel has promised.
  if (auto promise = reference.execution.undefined.find(abi::falseAlignment);
      failure && promise != reference.execution.undefined.end()) {
    result.referenceProblem = promise->second;
    failure = {};
  }
  return Error::success();
}

} // namespace trireduce
