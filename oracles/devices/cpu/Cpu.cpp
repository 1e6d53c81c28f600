/// The CPU as a device. worker/CpuWorker.cpp is the other side.

#include "oracles/devices/cpu/Cpu.h"

#include "oracles/devices/Abi.h"
#include "oracles/devices/cpu/worker/Messages.h"
#include "pipeline/Numbers.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"

namespace trireduce {
namespace {

CpuBuffer describeBuffer(const Launch &launch, size_t index,
                         ArrayRef<Parameter> parameters, const LentRun *lent) {
  CpuBuffer buffer{{static_cast<int64_t>(addressOfBuffer(index))}};
  if (index < parameters.size()) {
    if (const auto *seeded =
            std::get_if<SeededBuffer>(&launch.arguments[index]))
      return {buffer.extent, parameters[index].elementType(), seeded->seed};
  } else if (lent) {
    buffer.extent = lent->memory.storage(index - parameters.size());
  } else if (auto address =
                 launch.storages[index - parameters.size()].address) {
    buffer.extent.address = static_cast<int64_t>(*address);
  }
  return buffer;
}

/// Adds an argument, and the cells that it starts the frame with.
void addArgument(CpuRequest &request, const Launch &launch, size_t index,
                 const Parameter &parameter, std::string name) {
  const Argument &argument = launch.arguments[index];
  const auto *view = std::get_if<StorageView>(&argument);
  CpuArgument &added = request.arguments.emplace_back(
      CpuArgument{std::move(name), launch.bufferOf(index),
                  view ? view->offset * bytesOf(parameter.elementType()) : 0});
  std::vector<int64_t> &cells = request.argumentCells;
  cells.push_back(static_cast<int64_t>(
      added.buffer
          ? abi::withTag(request.buffers[*added.buffer].extent.address +
                             added.offset,
                         index + 1)
          : patternOf(argument, parameter.type.element)));
  if (!parameter.isDescriptor())
    return;
  cells.push_back(view && view->padsWithNan);
  std::vector<int64_t> geometry = geometryOf(argument);
  for (size_t axis = 0, rank = geometry.size() / 2; axis < rank; ++axis)
    cells.insert(cells.end(), {geometry[axis], geometry[rank + axis], 0});
}

Error addLaunch(Packet<CpuRequest> &request, const Program &kernel,
                const Launch &launch, const LentRun *lent) {
  auto parameters = parametersOf(kernel.module);
  if (!parameters)
    return parameters.takeError();
  if (Error error = checkLaunch(launch, *parameters))
    return error;
  CpuRequest &header = request.header;
  header.grid = {launch.grid.begin(), launch.grid.end()};
  for (size_t index = 0; index < launch.countBuffers(); ++index) {
    const Array *array = lent ? nullptr : launch.arrayOf(index);
    request.blobs.push_back(array ? array->bytes().str() : "");
    header.buffers.push_back(describeBuffer(launch, index, *parameters, lent));
  }
  for (auto [index, parameter] : llvm::enumerate(*parameters))
    addArgument(header, launch, index, parameter,
                lent ? lent->names[index] : std::to_string(index));
  if (!lent)
    return Error::success();
  header.variations = {static_cast<int64_t>(lent->variation)};
  header.lentPath = lent->memory.path();
  header.plane = lent->plane;
  header.findsRaces = lent->findsRaces;
  return Error::success();
}

Expected<std::string> answerFrom(LentMemory &memory, StringRef text) {
  auto question = parseJsonAs<CpuQuestion>(text);
  if (!question)
    return question.takeError();
  std::optional<LentStorage> found;
  if (Error error =
          question->fetch
              ? memory.fetch(question->fetch->place, question->fetch->size)
              : memory.find(question->find.value_or(0)).moveInto(found))
    return error;
  return formatJson(toJson(found.value_or(LentStorage())));
}

Failure failureOf(const RunEvent &event) {
  std::string detail =
      event.detail + (event.location.empty() ? "" : ", at " + event.location);
  if (event.kind == endlessRun)
    return {.kind = Failure::Kind::Hang, .detail = detail};
  return {.kind = Failure::Kind::Fault,
          .message = event.kind + (event.op.empty() ? "" : " in " + event.op),
          .detail = detail};
}

Expected<Execution> readReply(StringRef bytes) {
  auto packet = Packet<CpuReply>::decode(bytes);
  if (!packet)
    return missing("the CPU worker's reply cannot be read: " +
                   toString(packet.takeError()));
  const CpuReply &reply = packet->header;
  if (!reply.refusal.empty())
    return asRejection(missing(reply.refusal));
  Execution execution{.reached = reply.reached,
                      .steps = reply.steps,
                      .fault = reply.fault,
                      .events = reply.undefined,
                      .activity = reply.activity,
                      .ranToEnd = reply.ranToEnd};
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
  Cpu(const std::string &worker, bool keepsCode)
      : pool({{worker}}, keepsCode) {}

  Expected<Execution> run(const Program &program, const Launch &launch,
                          const RunSettings &settings) override {
    Stopwatch stopwatch;
    Packet<CpuRequest> request{
        {.isKernel = program.isKernel(),
         .variations = {static_cast<int64_t>(Variation::None)},
         .maxSteps = settings.maxSteps.value_or(INT64_MAX),
         .probedProgram = settings.probedProgram},
        {program.text}};
    if (settings.isReference)
      request.header.variations.push_back(
          static_cast<int64_t>(Variation::RoundUp));
    if (program.isKernel())
      if (Error error = addLaunch(request, program, launch, settings.lent))
        return error;
    auto outcome =
        pool.run(toJson(CommonRunKeys()), request.encode(), Isolation::Warm,
                 settings.limits, [&](StringRef question) {
                   return answerFrom(settings.lent->memory, question);
                 });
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
      execution->reached.resize(launch.countBuffers());
      execution->seconds = stopwatch.seconds();
      if (!settings.probedProgram.empty())
        for (Outputs *outputs : {&execution->results, &execution->varied})
          outputs->probes = std::exchange(outputs->printed, {});
    }
    return execution;
  }

private:
  WorkerPool pool;
};

} // namespace

Expected<std::unique_ptr<Device>> openCpu(bool keepsCode) {
  auto worker = workerFile("tri-reduce-cpu");
  if (!worker)
    return worker.takeError();
  return std::make_unique<Cpu>(*worker, keepsCode);
}

} // namespace trireduce
