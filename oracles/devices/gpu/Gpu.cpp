/// A GPU as a device: Triton compiles, and worker/Launcher.cpp launches.

#include "oracles/devices/gpu/Gpu.h"

#include "oracles/devices/gpu/worker/Messages.h"
#include "oracles/diagnosis/Rules.h"
#include "oracles/failure/Symptoms.h"
#include "pipeline/backends/Runtime.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

Expected<ProcessResult> ask(DeviceKind kind, const Packet<GpuRequest> &request,
                            const Limits &limits) {
  auto launcher = workerFile("tri-reduce-launch");
  if (!launcher)
    return launcher.takeError();
  auto finished =
      runToEnd({{*launcher, nameOf(kind).str()}}, request.encode(), limits);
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

/// Returns the launcher's reply. If it died before it gave one, the reply has
/// that death as its fault.
Expected<Packet<GpuReply>> replyOf(const ProcessResult &finished) {
  if (finished.output.empty()) {
    Failure death = failureOfDeath(finished);
    return Packet<GpuReply>{{.fault = death.message, .detail = death.detail}};
  }
  auto reply = Packet<GpuReply>::decode(finished.output);
  if (!reply)
    return missing("the GPU launcher's reply cannot be read: " +
                   toString(reply.takeError()));
  if (!reply->header.missing.empty())
    return missing(reply->header.missing);
  return reply;
}

class Gpu : public Device {
public:
  Gpu(Compiler &triton, GpuInfo gpu) : triton(triton), gpu(std::move(gpu)) {}

  Expected<Execution> run(const Program &program, const Launch &launch,
                          const RunSettings &settings) override {
    Stopwatch stopwatch;
    auto parameters = parametersOf(program.module);
    if (!parameters)
      return parameters.takeError();
    if (Error error = checkLaunch(launch, *parameters))
      return error;
    // Compiling takes far longer than a small kernel runs.
    Limits compiling = settings.limits;
    compiling.seconds = std::max(compiling.seconds, 60.0);
    Reproducer source{
        program.text, {}, program.settings.overriddenBy({gpu.target})};
    auto compiled = triton.run({.input = source,
                                .stopAfter = CompileStage::Codegen,
                                .print = Form::Binary},
                               compiling);
    if (!compiled)
      return compiled.takeError();
    if (compiled->end == Outcome::End::Cancelled)
      return interrupted();
    if (!compiled->passed())
      return Execution{classify(*compiled)};
    auto binary = Packet<KernelBinary>::decode(compiled->output);
    if (!binary)
      return missing("Triton's description of the kernel cannot be read: " +
                     toString(binary.takeError()));
    Packet<GpuRequest> request{{binary->header}, std::move(binary->blobs)};
    if (Error error = addArguments(request, launch, *parameters))
      return asRejection(std::move(error));
    auto finished = ask(gpu.kind, request, settings.limits);
    if (!finished)
      return finished.takeError();
    auto execution = read(*finished);
    if (execution)
      execution->seconds = stopwatch.seconds();
    return execution;
  }

private:
  static Error addArguments(Packet<GpuRequest> &request, const Launch &launch,
                            ArrayRef<Parameter> parameters) {
    if (request.header.kernel.ctas > 1)
      return missing("kernels of more than one CTA cannot be launched. Compile "
                     "it with num_ctas=1.");
    std::vector<std::string> &kinds = request.header.argumentKinds;
    for (auto [argument, parameter] : llvm::zip(launch.arguments, parameters)) {
      if (parameter.type.kind != compiler::Type::Kind::Tensor)
        return missing("a descriptor from the host cannot be passed to a GPU. "
                       "Make it within the kernel, or use --device cpu.");
      const auto *array = std::get_if<Array>(&argument);
      uint64_t pattern =
          array ? 0 : patternOf(argument, parameter.type.element);
      kinds.emplace_back(array                  ? "buffer"
                         : parameter.isBuffer() ? "address"
                                                : "scalar");
      request.blobs.push_back(
          array ? array->bytes().str()
                : std::string(reinterpret_cast<const char *>(&pattern),
                              sizeof pattern));
    }
    request.header.grid = {launch.grid.begin(), launch.grid.end()};
    return Error::success();
  }

  static Expected<Execution> read(const ProcessResult &finished) {
    if (finished.stop != Stop::Done)
      return Execution{{.kind = finished.stop == Stop::Time
                                    ? Failure::Kind::Hang
                                    : Failure::Kind::OutOfMemory}};
    auto reply = replyOf(finished);
    if (!reply)
      return reply.takeError();
    Execution execution{.results = {std::move(reply->blobs), finished.errors}};
    if (!reply->header.fault.empty())
      execution.failure = {.kind = Failure::Kind::Fault,
                           .message = reply->header.fault,
                           .detail = reply->header.detail};
    return execution;
  }

  Compiler &triton;
  const GpuInfo gpu;
};

} // namespace

Expected<GpuInfo> findGpu(DeviceKind kind) {
  auto finished = ask(kind, {}, {.seconds = 60, .cancelled = wasInterrupted});
  auto reply = finished ? replyOf(*finished) : finished.takeError();
  if (!reply)
    return reply.takeError();
  if (reply->header.target.empty())
    return missing("the " + nameOf(kind).upper() + " runtime does not start: " +
                   failureOfDeath(*finished).headline() +
                   ". Check the driver.");
  return GpuInfo{kind, reply->header.name, reply->header.target};
}

std::unique_ptr<Device> openGpu(Compiler &triton, const GpuInfo &gpu) {
  return std::make_unique<Gpu>(triton, gpu);
}

} // namespace trireduce
