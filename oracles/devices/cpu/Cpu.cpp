/// The CPU as a device. worker/CpuWorker.cpp is the other side.

#include "oracles/devices/cpu/Cpu.h"

#include "oracles/devices/Abi.h"
#include "oracles/devices/cpu/worker/Messages.h"
#include "pipeline/Numbers.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"

namespace trireduce {
namespace {

/// Returns the cells with which the frame starts.
std::vector<int64_t> cellsOf(const Launch &launch,
                             ArrayRef<Parameter> parameters) {
  std::vector<int64_t> cells;
  for (auto [index, argument, parameter] :
       llvm::enumerate(launch.arguments, parameters)) {
    bool isNumber = std::holds_alternative<int64_t>(argument) ||
                    std::holds_alternative<double>(argument);
    cells.push_back(static_cast<int64_t>(
        isNumber ? patternOf(argument, parameter.type.element)
                 : abi::addressOfArgument(index)));
    if (parameter.type.kind != compiler::Type::Kind::Block)
      continue;
    cells.push_back(0);
    const std::vector<int64_t> &shape = std::get<Array>(argument).shape;
    for (auto [extent, stride] : llvm::zip(shape, compiler::stridesOf(shape)))
      cells.insert(cells.end(), {extent, stride, 0});
  }
  return cells;
}

Error addLaunch(Packet<CpuRequest> &request, const Program &kernel,
                const Launch &launch) {
  auto parameters = parametersOf(kernel.module);
  if (!parameters)
    return parameters.takeError();
  if (Error error = checkLaunch(launch, *parameters))
    return error;
  CpuRequest &header = request.header;
  header.grid = {launch.grid.begin(), launch.grid.end()};
  header.argumentCells = cellsOf(launch, *parameters);
  for (auto [argument, parameter] : llvm::zip(launch.arguments, *parameters)) {
    const auto *array = std::get_if<Array>(&argument);
    const auto *seeded = std::get_if<SeededBuffer>(&argument);
    request.blobs.push_back(array ? array->bytes().str() : "");
    header.elementTypes.push_back(array || seeded ? parameter.elementType()
                                                  : "");
    header.seeds.push_back(
        seeded ? static_cast<int64_t>(seeded->seed & INT64_MAX) : -1);
  }
  return Error::success();
}

Failure failureOf(const RunEvent &event) {
  if (event.kind == endlessRun)
    return {.kind = Failure::Kind::Hang, .detail = event.detail};
  return {.kind = Failure::Kind::Fault,
          .message = event.kind + (event.op.empty() ? "" : " in " + event.op),
          .detail = event.detail +
                    (event.location.empty() ? "" : ", at " + event.location)};
}

Expected<Execution> readReply(StringRef bytes) {
  auto packet = Packet<CpuReply>::decode(bytes);
  if (!packet)
    return missing("the CPU worker's reply cannot be read: " +
                   toString(packet.takeError()));
  const CpuReply &reply = packet->header;
  if (!reply.refusal.empty())
    return asRejection(missing(reply.refusal));
  Execution execution{.reached = reply.reached, .steps = reply.steps};
  if (reply.fault)
    execution.failure = failureOf(*reply.fault);
  if (StringRef(execution.failure.message).starts_with("unsupported"))
    return asRejection(
        missing("the CPU compiler does not support a view of shared memory: " +
                execution.failure.headline()));
  for (const auto &[kind, event] : reply.undefined) {
    Failure instance = failureOf(event);
    execution.undefined[kind] = instance.message + " (" + instance.detail + ")";
  }
  size_t count = execution.reached.size() + 1, at = 0;
  for (Outputs *outputs : {&execution.results, &execution.varied})
    for (size_t i = 0; i < count && at < packet->blobs.size(); ++i)
      (i + 1 < count ? outputs->buffers.emplace_back() : outputs->printed) =
          std::move(packet->blobs[at++]);
  return execution;
}

class Cpu : public Device {
public:
  explicit Cpu(const std::string &worker) : pool({{worker}}) {}

  Expected<Execution> run(const Program &program, const Launch &launch,
                          const RunSettings &settings) override {
    Stopwatch stopwatch;
    Packet<CpuRequest> request{
        {.isKernel = program.isKernel(),
         .isReference = settings.isReference,
         .maxSteps = settings.maxSteps.value_or(INT64_MAX)},
        {program.text}};
    if (program.isKernel())
      if (Error error = addLaunch(request, program, launch))
        return error;
    auto outcome = pool.run(toJson(CommonRunKeys()), request.encode(),
                            Isolation::Warm, settings.limits);
    if (!outcome)
      return outcome.takeError();
    if (outcome->end == Outcome::End::Cancelled)
      return interrupted();
    Failure failure = classify(*outcome);
    failure.beforePasses = false;
    if (failure && failure.kind != Failure::Kind::Hang &&
        failure.kind != Failure::Kind::OutOfMemory)
      return asRejection(
          missing("the CPU compiler cannot lower or run this IR: " +
                  failure.headline() + ". Give IR from another stage."));
    auto execution = failure ? Execution{failure} : readReply(outcome->output);
    if (execution) {
      execution->reached.resize(launch.arguments.size());
      execution->seconds = stopwatch.seconds();
    }
    return execution;
  }

private:
  WorkerPool pool;
};

} // namespace

Expected<std::unique_ptr<Device>> openCpu() {
  auto worker = workerFile("tri-reduce-cpu");
  if (!worker)
    return worker.takeError();
  return std::make_unique<Cpu>(*worker);
}

} // namespace trireduce
