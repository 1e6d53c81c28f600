/// The CPU as a device. worker/CpuWorker.cpp is the other side.

#include "oracles/devices/Device.h"
#include "oracles/devices/Packet.h"
#include "oracles/devices/cpu/compiler/Abi.h"
#include "pipeline/Numbers.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"

namespace trireduce {
namespace {

using compiler::Site;

/// The cells with which the frame starts.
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

/// Adds the kernel and its launch, and returns its sites.
Expected<std::vector<Site>> addKernel(Packet &request, const Program &program,
                                      const Launch &launch) {
  auto parameters = parametersOf(program.module);
  if (!parameters)
    return parameters.takeError();
  if (Error error = launch.check(*parameters))
    return error;
  auto kernel = compiler::lowerToHost(program.module);
  if (!kernel)
    return kernel.takeError();
  request.blobs.push_back(std::move(kernel->mlir));
  json::Array types, seeds, texts;
  for (auto [argument, parameter] : llvm::zip(launch.arguments, *parameters)) {
    const auto *array = std::get_if<Array>(&argument);
    const auto *seeded = std::get_if<SeededBuffer>(&argument);
    request.blobs.push_back(array ? array->bytes : "");
    types.push_back(array || seeded ? parameter.elementType() : "");
    seeds.push_back(seeded ? static_cast<int64_t>(seeded->seed & INT64_MAX)
                           : -1);
  }
  for (const Site &site : kernel->sites)
    texts.push_back(jsonText(site.text));
  request.fields = json::Object{{"cells", kernel->cells},
                                {"arguments", cellsOf(launch, *parameters)},
                                {"grid", json::Array(launch.grid)},
                                {"types", std::move(types)},
                                {"seeds", std::move(seeds)},
                                {"texts", std::move(texts)}};
  return std::move(kernel->sites);
}

/// The worker describes each event by its kind, its site and its particulars.
Failure failureOf(const json::Object &event, ArrayRef<Site> sites) {
  StringRef kind = event.getString("kind").value_or("");
  Failure failure{.kind = kind == "endless" ? Failure::Kind::Hang
                                            : Failure::Kind::Fault,
                  .message = kind == "endless" ? "" : kind.str(),
                  .detail = event.getString("detail").value_or("").str()};
  if (auto index = static_cast<size_t>(event.getInteger("site").value_or(-1));
      index < sites.size()) {
    failure.message += " in " + sites[index].op;
    if (!sites[index].location.empty())
      failure.detail += ", at " + sites[index].location;
  }
  return failure;
}

Expected<Execution> readReply(Packet reply, ArrayRef<Site> sites) {
  if (StringRef refusal = reply.text("refusal"); !refusal.empty())
    return missing("the CPU compiler does not support " +
                   printable(refusal, 300) + ". Give IR from another stage.");
  Execution execution{.reached = reply.numbers("reached"),
                      .steps = reply.number("steps")};
  if (const json::Object *event = reply.fields.getObject("fault"))
    execution.failure = failureOf(*event, sites);
  if (StringRef(execution.failure.message).starts_with("unsupported"))
    return missing(
        "the CPU compiler does not support a view of shared memory: " +
        execution.failure.headline());
  if (const json::Object *undefined = reply.fields.getObject("undefined"))
    for (const auto &[kind, event] : *undefined) {
      Failure instance = failureOf(*event.getAsObject(), sites);
      execution.undefined[kind.str()] =
          instance.message + " (" + instance.detail + ")";
    }
  // Each run gives its buffers, and then what it printed.
  size_t count = execution.reached.size() + 1, at = 0;
  for (Results *results : {&execution.results, &execution.varied})
    for (size_t i = 0; i < count && at < reply.blobs.size(); ++i)
      (i + 1 < count ? results->buffers.emplace_back() : results->printed) =
          std::move(reply.blobs[at++]);
  return execution;
}

class Cpu : public Device {
public:
  explicit Cpu(const std::string &worker) : pool({{worker}}) {}

  Expected<Execution> run(const Program &program, const Launch &launch,
                          const RunSettings &settings) override {
    Stopwatch stopwatch;
    Packet request;
    std::vector<Site> sites;
    if (!program.isKernel())
      request.blobs = {program.text};
    else if (Error error = addKernel(request, program, launch).moveInto(sites))
      return error;
    request.fields["steps"] = settings.maxSteps;
    request.fields["reference"] = static_cast<int>(settings.isReference);
    auto outcome = pool.run({.ir = request.encode()}, {}, settings.limits);
    if (!outcome)
      return outcome.takeError();
    if (outcome->end == Outcome::End::Cancelled)
      return interrupted();
    Failure failure = classify(*outcome);
    failure.beforePasses = false;
    if (failure && failure.kind != Failure::Kind::Hang &&
        failure.kind != Failure::Kind::OutOfMemory)
      return missing("the CPU compiler cannot lower or run this IR: " +
                     failure.headline() + ". Give IR from another stage.");
    auto execution = failure
                         ? Execution{failure}
                         : readReply(Packet::decode(outcome->output), sites);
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
