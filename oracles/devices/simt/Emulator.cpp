/// worker/SimtWorker.cpp is the other side.

#include "oracles/devices/simt/Emulator.h"

#include "oracles/devices/Abi.h"
#include "oracles/devices/simt/LaunchRequest.h"
#include "oracles/devices/simt/Lowerer.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;
using namespace simt;

Failure failureOf(const simt::Stop &stop) {
  return {.kind = stop.kind == simt::Stop::fault  ? Kind::Fault
                  : stop.kind == simt::Stop::hang ? Kind::Hang
                                                  : Kind::Race,
          .message = stop.message,
          .detail = stop.event.detail,
          .op = stop.event.op,
          .location = stop.event.location};
}

class WorkerEmulator : public Emulator {
public:
  WorkerEmulator(Compiler &triton, const std::string &worker, bool optimizes)
      : lowerer(triton), pool({{worker}}), optimizes(optimizes) {}

  bool optimizesToo() const override { return optimizes; }

  Expected<std::variant<Program, Failure>>
  withLayouts(const Program &program, const Limits &limits) override {
    return lowerer.withLayouts(program, limits);
  }

  Expected<Execution> run(const Program &program, const Launch &launch,
                          const RunSettings &settings) override {
    auto execution = emulate(program, launch, settings, {});
    if (!execution || execution->failure || !optimizes)
      return execution;
    execution = emulate(program, launch, settings, {.optimizes = true});
    if (execution && execution->failure)
      execution->failure = afterOptimizer(std::move(execution->failure));
    return execution;
  }

  Expected<Execution> emulate(const Program &program, const Launch &launch,
                              const RunSettings &settings,
                              const EmulationSettings &emulation) override {
    Stopwatch stopwatch;
    auto parameters = parametersOf(program.module);
    if (!parameters)
      return parameters.takeError();
    if (Error error = checkLaunch(launch, *parameters))
      return error;
    Instrumentation added =
        !settings.probedProgram.empty() ? Instrumentation::Probes
        : emulation.checksConversions   ? Instrumentation::ConversionChecks
                                        : Instrumentation::None;
    auto lowered =
        lowerer.lower(program, added, emulation.optimizes, settings.limits);
    bool losesChecks = lowered && (*lowered)->failure &&
                       added == Instrumentation::ConversionChecks;
    if (losesChecks)
      lowered = lowerer.lower(program, Instrumentation::None,
                              emulation.optimizes, settings.limits);
    if (!lowered)
      return lowered.takeError();
    const LoweredKernel &kernel = **lowered;
    if (kernel.failure)
      return Execution{kernel.failure};
    double secondsToCompile = stopwatch.seconds();

    auto request = LaunchRequest::of(kernel, launch, *parameters);
    if (!request)
      return request.takeError();
    Request &header = request->packet.header;
    header.maxLoopSteps = settings.maxSteps.value_or(INT64_MAX);
    header.probedBlock = settings.probedProgram;
    // Probes show where the copies began to differ, if the run gets to its end.
    header.copiesMayDiffer =
        kernel.copiesMayDiffer || !settings.probedProgram.empty();
    header.lastLaneWins = emulation.lastLaneWins;
    if (emulation.watchedByte)
      header.watchedAddress =
          header.regions[emulation.watchedByte->first].address +
          emulation.watchedByte->second;
    auto execution = ask(*request, settings.limits);
    if (!execution)
      return execution;
    execution->seconds = stopwatch.seconds();
    execution->emulation->secondsToCompile = secondsToCompile;
    if (losesChecks)
      execution->emulation->shortfall =
          "conversions are compared only within a tolerance, since Triton does "
          "not lower this kernel with the checks of them added";
    return execution;
  }

private:
  Expected<Execution> ask(const LaunchRequest &request, const Limits &limits) {
    auto outcome = pool.run(toJson(CommonRunKeys()), request.packet.encode(),
                            Isolation::Warm, limits);
    if (!outcome)
      return outcome.takeError();
    if (outcome->end == Outcome::End::Cancelled)
      return interrupted();
    Execution execution{
        .emulation =
            Emulation{.warpSize = request.packet.header.machine.warpSize}};
    Failure failure = classify(*outcome);
    if (failure.hitsLimit()) {
      execution.failure = {.kind = failure.kind};
      return execution;
    }
    if (failure)
      return asRejection(missing("the emulator cannot run this kernel: " +
                                 failure.headline()));
    auto packet = Packet<Reply>::decode(outcome->output);
    if (!packet)
      return missing("the emulator's reply cannot be read: " +
                     toString(packet.takeError()));
    const Reply &reply = packet->header;
    if (!reply.refusal.empty())
      return asRejection(missing(
          "the emulator does not know " + printable(reply.refusal, 400) +
          ", so nothing is checked. Use --device cpu, or a GPU."));
    if (reply.stop)
      execution.failure = failureOf(*reply.stop);
    if (reply.disagreement) {
      execution.emulation->disagreement = failureOf(*reply.disagreement);
      execution.undefined[abi::race] =
          execution.emulation->disagreement.headline();
    }
    if (const auto &race = reply.stop ? reply.stop : reply.disagreement;
        race && race->kind == simt::Stop::disagreement)
      execution.emulation->disagreeingStore = race->event;
    if (reply.collision)
      execution.undefined.try_emplace(abi::race,
                                      "a race: " + reply.collision->detail);
    execution.emulation->lanesCollide = reply.collision || reply.atomicsCollide;
    execution.emulation->wrongConversion = reply.wrongConversion;
    execution.emulation->writer = reply.writer;
    execution.emulation->steps = reply.steps;
    execution.emulation->seconds = reply.seconds;
    execution.emulation->secondsToParse = reply.secondsToParse;
    std::vector<std::string> &blobs = packet->blobs;
    for (size_t region = 0; region < request.buffers; ++region)
      execution.results.buffers.push_back(std::move(blobs[region]));
    execution.results.printed = std::move(blobs[blobs.size() - 2]);
    execution.results.probes = std::move(blobs.back());
    return execution;
  }

  Lowerer lowerer;
  WorkerPool pool;
  const bool optimizes;
};

} // namespace

Failure afterOptimizer(Failure failure) {
  if (failure.pass.empty())
    failure.message += Twine(failure.message.empty() ? "" : ", ")
                           .concat("only after LLVM's optimizer")
                           .str();
  return failure;
}

Expected<std::unique_ptr<Emulator>> openEmulator(Compiler &triton,
                                                 bool optimizesToo) {
  auto worker = workerFile("tri-reduce-simt");
  if (!worker)
    return worker.takeError();
  return std::make_unique<WorkerEmulator>(triton, *worker, optimizesToo);
}

} // namespace trireduce
