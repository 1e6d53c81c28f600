#ifndef TRI_REDUCE_PIPELINE_BACKENDS_WORKERPOOL_H
#define TRI_REDUCE_PIPELINE_BACKENDS_WORKERPOOL_H

#include "pipeline/Compiler.h"
#include "pipeline/backends/ForkServer.h"
#include "support/Json.h"

#include <atomic>

namespace trireduce {

/// The workers of one compiler, shared by the built-in and Triton back ends.
/// `fields` are the parts of a request that are a back end's own.
class WorkerPool {
public:
  explicit WorkerPool(Command command) : command(std::move(command)) {}

  Expected<Outcome> run(const Job &job, json::Object fields,
                        const Limits &limits);
  Expected<BuiltPipeline> build(json::Object fields);
  /// A request that runs no pass.
  Expected<json::Object> query(json::Object request, StringRef input = "");
  /// A fresh run will follow, so its compiler can load beside other work.
  void prepareFresh();

private:
  struct Exchange : Worker::Answer {
    std::unique_ptr<Worker> worker;
    double seconds = 0;
  };

  Expected<Exchange> ask(Isolation isolation, StringRef request,
                         StringRef input, const Limits &limits);
  Expected<std::unique_ptr<Worker>> take(Isolation isolation);
  Expected<std::shared_ptr<ForkServer>> serverFor(Isolation isolation);
  void putBack(std::unique_ptr<Worker> worker);

  const Command command;
  std::atomic<bool> hasWorked = false;
  std::mutex mutex;
  std::shared_ptr<ForkServer> warmServer, spareServer;
  std::vector<std::unique_ptr<Worker>> idle;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_WORKERPOOL_H
