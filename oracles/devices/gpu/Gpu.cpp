/// A GPU as a device: Triton compiles, and worker/Launcher.cpp launches.

#include "oracles/devices/gpu/Gpu.h"

#include "oracles/devices/gpu/worker/Messages.h"
#include "oracles/diagnosis/Rules.h"
#include "oracles/failure/Symptoms.h"
#include "pipeline/Numbers.h"
#include "pipeline/backends/Runtime.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

Expected<ProcessResult> ask(const GpuInfo &gpu,
                            const Packet<GpuRequest> &request,
                            const Limits &limits) {
  auto launcher = workerFile("tri-reduce-launch");
  if (!launcher)
    return launcher.takeError();
  auto finished = runToEnd({{*launcher, nameOf(gpu.kind).str(), gpu.library}},
                           request.encode(), limits);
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

/// Returns the HIP runtime among the packages of `python`, or "" if it has
/// none.
Expected<std::string> findHipLibrary(StringRef python) {
  auto script = workerFile("tri_hip.py");
  auto finished = script
                      ? runToEnd({{python.str(), *script}}, "",
                                 {.seconds = 60, .cancelled = wasInterrupted})
                      : script.takeError();
  if (!finished)
    return finished.takeError();
  return StringRef(finished->output).trim().str();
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
    Reproducer source{
        program.text, {}, program.settings.overriddenBy({gpu.target})};
    auto compiled = triton.run({.input = source,
                                .stopAfter = CompileStage::Codegen,
                                .print = Form::Binary},
                               limitsForCompiling(settings.limits));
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
    auto finished = ask(gpu, request, settings.limits);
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
    for (auto [index, argument, parameter] :
         llvm::enumerate(launch.arguments, parameters)) {
      if (parameter.isDescriptor())
        return missing("a descriptor from the host cannot be passed to a GPU. "
                       "Make it within the kernel, or use --device cpu.");
      const auto *view = std::get_if<StorageView>(&argument);
      request.header.arguments.push_back(
          {launch.bufferOf(index),
           view ? view->offset * bytesOf(parameter.elementType())
           : isNumber(argument) ? patternOf(argument, parameter.type.element)
                                : 0,
           parameter.isBuffer()});
    }
    for (size_t index = 0; index < launch.countBuffers(); ++index) {
      const Array *array = launch.arrayOf(index);
      request.blobs.push_back(array ? array->bytes().str() : "");
      request.header.buffers.push_back(
          {array != nullptr,
           index < parameters.size()
               ? std::nullopt
               : launch.storages[index - parameters.size()].address,
           array && array->suits("i64")});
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

Expected<GpuInfo> findGpu(DeviceKind kind, StringRef python) {
  GpuInfo gpu{kind};
  if (kind == DeviceKind::Hip && !python.empty())
    if (Error error = findHipLibrary(python).moveInto(gpu.library))
      return error;
  auto finished = ask(gpu, {}, {.seconds = 60, .cancelled = wasInterrupted});
  auto reply = finished ? replyOf(*finished) : finished.takeError();
  if (!reply)
    return reply.takeError();
  if (reply->header.target.empty())
    return missing("the " + nameOf(kind).upper() + " runtime does not start: " +
                   failureOfDeath(*finished).headline() +
                   ". Check the driver.");
  return GpuInfo{kind, reply->header.name, reply->header.target, gpu.library};
}

std::unique_ptr<Device> openGpu(Compiler &triton, const GpuInfo &gpu) {
  return std::make_unique<Gpu>(triton, gpu);
}

} // namespace trireduce
