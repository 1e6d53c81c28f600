#include "pipeline/backends/WorkerPool.h"

#include "pipeline/backends/Records.h"
#include "support/Interrupt.h"
#include "support/Strings.h"

#include "llvm/Support/FormatVariadic.h"

#include <csignal>

namespace trireduce {
namespace {

/// A worker leaks each module that it crashes on, and Triton's every module.
/// Triton's also slows down as it grows.
constexpr size_t maxIdleBytes = 256 << 20, maxGrowthBytes = 48 << 20;

std::string serialize(json::Object request) {
  return llvm::formatv("{0}", json::Value(std::move(request)));
}

json::Object deserialize(StringRef reply) {
  auto value = json::parse(reply);
  if (!value) {
    llvm::consumeError(value.takeError());
    return {};
  }
  json::Object *object = value->getAsObject();
  return object ? std::move(*object) : json::Object();
}

StringRef nameOf(Form form) {
  return form == Form::Generic  ? "generic"
         : form == Form::Custom ? "custom"
                                : "";
}

} // namespace

Expected<Outcome> WorkerPool::run(const Job &job, json::Object fields,
                                  const Limits &limits) {
  fields["op"] = "run";
  fields["threads"] = !job.pipeline.disableThreading;
  fields["print"] = nameOf(job.print);
  fields["locations"] = job.printLocations;
  auto answer = ask(job.isolation, serialize(fields), job.ir, limits);
  if (!answer)
    return answer.takeError();

  bool alive = !answer->reply.empty();
  Outcome::End end = endAt(answer->stop);
  if (alive)
    end = deserialize(answer->reply).getBoolean("ok").value_or(false)
              ? Outcome::End::Passed
              : Outcome::End::Failed;
  Outcome outcome = readOutcome(answer->errors, end, answer->status.signal);
  outcome.output = std::move(answer->output);
  outcome.seconds = answer->seconds;

  // An abort that no check of the compiler's announced may come from malloc.
  StringRef said = outcome.messages;
  bool heapSuspect = outcome.signal == SIGABRT && !said.contains("Assertion") &&
                     !said.contains("UNREACHABLE") &&
                     !said.contains("LLVM ERROR");
  // The damage may be an earlier job's: Triton's verifier writes out of bounds
  // on some invalid IR, and goes on.
  if (job.isolation == Isolation::Warm &&
      (heapSuspect || (outcome.signal != 0 && !outcome.started))) {
    Job alone = job;
    alone.isolation = Isolation::Forked;
    return run(alone, std::move(fields), limits);
  }
  if (alive && job.isolation == Isolation::Warm &&
      !answer->worker->isBloated(
          std::min(maxIdleBytes, (limits.megabytes << 20) / 2), maxGrowthBytes))
    putBack(std::move(answer->worker));
  return outcome;
}

Expected<BuiltPipeline> WorkerPool::build(json::Object fields) {
  fields["op"] = "build";
  auto reply = query(std::move(fields));
  if (!reply)
    return reply.takeError();
  return BuiltPipeline{reply->getBoolean("ok").value_or(false),
                       (reply->getString("messages").value_or("") +
                        reply->getString("text").value_or(""))
                           .str()};
}

Expected<json::Object> WorkerPool::query(json::Object request,
                                         StringRef input) {
  auto answer = ask(Isolation::Warm, serialize(std::move(request)), input,
                    {.seconds = 60, .cancelled = wasInterrupted});
  if (!answer)
    return answer.takeError();
  if (answer->stop == Stop::Cancelled)
    return interrupted();
  if (!answer->reply.empty())
    putBack(std::move(answer->worker));
  json::Object reply = deserialize(answer->reply);
  if (!reply.getBoolean("ok").value_or(false))
    reply["messages"] =
        jsonText(readOutcome(answer->errors, Outcome::End::Failed).messages);
  return reply;
}

Expected<WorkerPool::Exchange> WorkerPool::ask(Isolation isolation,
                                               StringRef request,
                                               StringRef input,
                                               const Limits &limits) {
  // The kernel or a person may kill a worker or its server. That says nothing
  // of the request, unless it happens each time.
  for (int retries = 3;; --retries) {
    auto worker = take(isolation);
    if (!worker && (retries == 0 || !hasWorked || wasInterrupted()))
      return worker.takeError();
    if (!worker) {
      llvm::consumeError(worker.takeError());
      std::scoped_lock lock(mutex);
      warmServer.reset();
      continue;
    }
    hasWorked = true;
    Stopwatch stopwatch;
    auto answer = (*worker)->ask(request, input, limits);
    if (!answer)
      return answer.takeError();
    bool wasKilled =
        answer->stop == Stop::Done &&
        (answer->status.signal == SIGKILL || answer->status.signal == SIGTERM);
    if (!wasKilled || retries == 0)
      return Exchange{std::move(*answer), std::move(*worker),
                      stopwatch.seconds()};
    std::scoped_lock lock(mutex);
    idle.clear();
  }
}

void WorkerPool::prepareFresh() {
  std::scoped_lock lock(mutex);
  if (spareServer)
    return;
  // If this fails, so does the run itself, which then says why.
  if (auto server = llvm::expectedToOptional(ForkServer::start(command)))
    spareServer = std::move(*server);
}

Expected<std::shared_ptr<ForkServer>>
WorkerPool::serverFor(Isolation isolation) {
  std::scoped_lock lock(mutex);
  if (isolation == Isolation::Fresh) {
    if (spareServer)
      return std::exchange(spareServer, nullptr);
    return ForkServer::start(command);
  }
  if (!warmServer) {
    Command steady = command;
    steady.fixedAddresses = true;
    auto server = ForkServer::start(std::move(steady));
    if (!server)
      return server.takeError();
    warmServer = std::move(*server);
  }
  return warmServer;
}

Expected<std::unique_ptr<Worker>> WorkerPool::take(Isolation isolation) {
  if (isolation == Isolation::Warm) {
    std::scoped_lock lock(mutex);
    if (!idle.empty()) {
      std::unique_ptr<Worker> worker = std::move(idle.back());
      idle.pop_back();
      return worker;
    }
  }
  auto server = serverFor(isolation);
  if (!server)
    return server.takeError();
  return Worker::fork(std::move(*server));
}

void WorkerPool::putBack(std::unique_ptr<Worker> worker) {
  std::scoped_lock lock(mutex);
  idle.push_back(std::move(worker));
}

} // namespace trireduce
