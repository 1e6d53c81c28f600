/// A GPU as a device: Triton compiles, and worker/Launcher.cpp launches.

#include "oracles/devices/Device.h"
#include "oracles/devices/Packet.h"
#include "oracles/diagnosis/Rules.h"
#include "oracles/failure/Symptoms.h"
#include "pipeline/backends/Runtime.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

Expected<ProcessResult> ask(StringRef kind, const Packet &request,
                            const Limits &limits) {
  auto launcher = workerFile("tri-reduce-launch");
  if (!launcher)
    return launcher.takeError();
  auto finished = runToEnd({{*launcher, kind.str()}}, request.encode(), limits);
  if (finished && finished->stop == Stop::Cancelled)
    return interrupted();
  return finished;
}

/// HSA ends the process from a thread of its own, after a line on stderr.
Failure failureOfDeath(const ProcessResult &finished) {
  for (StringRef line : linesOf(finished.errors))
    if (auto evidence = diagnosis::evidenceIn("", line);
        evidence && evidence->problem.stage == Stage::Device &&
        evidence->weight == diagnosis::Weight::Certain)
      return {.kind = Failure::Kind::Fault,
              .message = "device fault: " + evidence->problem.key.substr(1),
              .detail = printable(line, 300)};
  return {.kind = Failure::Kind::Fault,
          .message =
              "the GPU runtime ended with " +
              (finished.status.signal ? signalName(finished.status.signal)
                                      : "an error"),
          .detail = printable(StringRef(finished.errors).trim(), 300)};
}

class Gpu : public Device {
public:
  Gpu(Compiler &triton, Target target)
      : triton(triton), target(std::move(target)) {}

  Expected<Execution> run(const Program &program, const Launch &launch,
                          const RunSettings &settings) override {
    Stopwatch stopwatch;
    auto parameters = parametersOf(program.module);
    if (!parameters)
      return parameters.takeError();
    if (Error error = launch.check(*parameters))
      return error;
    // Compiling takes far longer than a small kernel runs.
    Limits compiling = settings.limits;
    compiling.seconds = std::max(compiling.seconds, 60.0);
    auto compiled =
        triton.run({.ir = program.text, .binaryFor = target}, compiling);
    if (!compiled)
      return compiled.takeError();
    if (compiled->end == Outcome::End::Cancelled)
      return interrupted();
    if (!compiled->passed())
      return Execution{classify(*compiled)};
    Packet request = Packet::decode(compiled->output);
    if (Error error = addArguments(request, launch, *parameters))
      return error;
    auto finished =
        ask(StringRef(target.name).split(':').first, request, settings.limits);
    if (!finished)
      return finished.takeError();
    auto execution = read(*finished);
    if (execution)
      execution->seconds = stopwatch.seconds();
    return execution;
  }

private:
  static Error addArguments(Packet &request, const Launch &launch,
                            ArrayRef<Parameter> parameters) {
    if (request.number("num_ctas") > 1)
      return missing("kernels of more than one CTA cannot be launched. Compile "
                     "it with num_ctas=1.");
    json::Array kinds;
    for (auto [argument, parameter] : llvm::zip(launch.arguments, parameters)) {
      if (parameter.type.kind != compiler::Type::Kind::Tensor)
        return missing("a descriptor from the host cannot be passed to a GPU. "
                       "Make it within the kernel, or use --device cpu.");
      const auto *array = std::get_if<Array>(&argument);
      uint64_t pattern =
          array ? 0 : patternOf(argument, parameter.type.element);
      kinds.push_back(array                  ? "buffer"
                      : parameter.isBuffer() ? "address"
                                             : "scalar");
      request.blobs.push_back(
          array ? array->bytes
                : std::string(reinterpret_cast<const char *>(&pattern),
                              sizeof pattern));
    }
    request.fields["kinds"] = std::move(kinds);
    request.fields["grid"] = json::Array(launch.grid);
    return Error::success();
  }

  static Expected<Execution> read(const ProcessResult &finished) {
    if (finished.stop != Stop::Done)
      return Execution{{.kind = finished.stop == Stop::Time
                                    ? Failure::Kind::Hang
                                    : Failure::Kind::OutOfMemory}};
    Packet reply = Packet::decode(finished.output);
    if (StringRef lack = reply.text("missing"); !lack.empty())
      return missing(lack);
    if (reply.fields.empty())
      return Execution{failureOfDeath(finished)};
    Execution execution{.results = {std::move(reply.blobs), finished.errors}};
    if (StringRef fault = reply.text("fault"); !fault.empty())
      execution.failure = {.kind = Failure::Kind::Fault,
                           .message = fault.str(),
                           .detail = reply.text("detail").str()};
    return execution;
  }

  Compiler &triton;
  const Target target;
};

} // namespace

Expected<GpuInfo> findGpu(StringRef kind) {
  auto finished = ask(kind, {}, {.seconds = 60, .cancelled = wasInterrupted});
  if (!finished)
    return finished.takeError();
  Packet reply = Packet::decode(finished->output);
  if (StringRef lack = reply.text("missing"); !lack.empty())
    return missing(lack);
  if (reply.text("target").empty())
    return missing("the " + kind.upper() + " runtime does not start: " +
                   failureOfDeath(*finished).headline() +
                   ". Check the driver.");
  return GpuInfo{reply.text("name").str(), reply.text("target").str()};
}

std::unique_ptr<Device> openGpu(Compiler &triton, const Target &target) {
  return std::make_unique<Gpu>(triton, target);
}

} // namespace trireduce
