#include "pipeline/backends/WorkerPool.h"

#include "pipeline/backends/Records.h"
#include "support/Interrupt.h"
#include "support/Strings.h"

#include "llvm/ADT/STLExtras.h"

#include <csignal>

namespace trireduce {
namespace {

/// A worker leaks each module that it crashes on, and Triton's every module.
/// Triton's also slows down as it grows.
constexpr size_t maxIdleBytes = 256 << 20, maxGrowthBytes = 48 << 20;

struct RunReply {
  void mapJson(auto &map) { map.required("ok", ok); }

  bool ok = false;
};

/// Any reply may be this one.
struct ErrorReply {
  void mapJson(auto &map) { map.optional("error", error); }

  std::string error;
};

StringRef nameOf(Form form) {
  switch (form) {
  case Form::Generic:
    return "generic";
  case Form::Custom:
    return "custom";
  case Form::Binary:
    return "binary";
  case Form::LlvmIr:
    return "llvm";
  case Form::OptimizedLlvmIr:
    return "optimized-llvm";
  case Form::None:
    break;
  }
  return "";
}

} // namespace

CommonRunKeys CommonRunKeys::of(const Job &job) {
  return {.threads = !job.pipeline().disableThreading,
          .print = nameOf(job.print).str(),
          .locations = job.printLocations,
          .rewrites =
              job.rewrites ? std::optional(*job.rewrites) : std::nullopt};
}

Error WorkerPool::unreadableReply(Error why) {
  return missing("a worker's reply cannot be read (" +
                 toString(std::move(why)) +
                 "). Build or install tri-reduce again.");
}

Expected<json::Value> WorkerPool::parseReply(StringRef text) {
  auto value = parseJson(text);
  auto reply = value ? fromJson<ErrorReply>(*value) : value.takeError();
  if (!reply)
    return unreadableReply(reply.takeError());
  if (!reply->error.empty())
    return missing("a worker cannot take its request: " + reply->error);
  return value;
}

Expected<Outcome> WorkerPool::run(const json::Value &request, StringRef input,
                                  Isolation isolation, const Limits &limits,
                                  Responder respond, const Affinity &affinity) {
  auto answer =
      ask(isolation, formatJson(request), input, limits, respond, affinity);
  if (!answer)
    return answer.takeError();

  bool alive = !answer->reply.empty();
  Outcome::End end = endAt(answer->stop);
  if (alive) {
    auto reply = readReply<RunReply>(answer->reply);
    if (!reply)
      return reply.takeError();
    end = reply->ok ? Outcome::End::Passed : Outcome::End::Failed;
  }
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
  if (isolation == Isolation::Warm &&
      (heapSuspect || (outcome.signal != 0 && !outcome.started)))
    return run(request, input, Isolation::Forked, limits, respond);
  size_t half = (limits.megabytes << 20) / 2;
  if (alive && isolation == Isolation::Warm && affinity.session)
    affinity.session->idle.push_back(std::move(answer->worker));
  else if (alive && isolation == Isolation::Warm &&
           !answer->worker->isBloated(keepsCode ? half
                                                : std::min(maxIdleBytes, half),
                                      keepsCode ? half : maxGrowthBytes))
    putBack(std::move(answer->worker));
  return outcome;
}

Expected<BuiltPipeline> WorkerPool::build(const json::Value &request) {
  auto result = query<PipelineReply>(request);
  if (!result)
    return result.takeError();
  PipelineReply reply = result->reply.value_or(PipelineReply());
  return BuiltPipeline{reply.ok,
                       reply.ok ? reply.text : result->messages + reply.text,
                       reply.notes, reply.bindings};
}

Expected<QueryResult<std::string>>
WorkerPool::queryText(const json::Value &request, StringRef input) {
  auto answer = ask(Isolation::Warm, formatJson(request), input,
                    {.seconds = 60, .cancelled = wasInterrupted});
  if (!answer)
    return answer.takeError();
  if (answer->stop == Stop::Cancelled)
    return interrupted();
  QueryResult<std::string> result{
      .messages = readOutcome(answer->errors, Outcome::End::Failed).messages};
  if (!answer->reply.empty()) {
    result.reply = std::move(answer->reply);
    putBack(std::move(answer->worker));
  }
  return result;
}

Expected<WorkerPool::Exchange>
WorkerPool::ask(Isolation isolation, StringRef request, StringRef input,
                const Limits &limits, Responder respond,
                const Affinity &affinity) {
  // The kernel or a person may kill a worker or its server. That says nothing
  // of the request, unless it happens each time.
  for (int retries = 3;; --retries) {
    auto worker = take(isolation, affinity);
    if (!worker) {
      bool givesUp = retries == 0 || !hasWorked;
      if (givesUp && !wasInterrupted())
        return worker.takeError();
      // The last attempt returns its error. After a signal there is none to
      // tell of: a job that is cancelled has all of its processes killed.
      llvm::consumeError(worker.takeError());
      if (wasInterrupted() && (givesUp || limits.isCancelled()))
        return interrupted();
      std::scoped_lock lock(mutex);
      warmServer.reset();
      continue;
    }
    hasWorked = true;
    if (!affinity.target.empty())
      (*worker)->target = affinity.target;
    Stopwatch stopwatch;
    auto answer = (*worker)->ask(request, input, limits, respond);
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

Error WorkerPool::prepareFresh() {
  std::scoped_lock lock(mutex);
  return spareServer ? Error::success()
                     : ForkServer::start(command).moveInto(spareServer);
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

Expected<std::unique_ptr<Worker>> WorkerPool::take(Isolation isolation,
                                                   const Affinity &affinity) {
  if (isolation == Isolation::Warm) {
    std::scoped_lock lock(mutex);
    auto &workers = affinity.session ? affinity.session->idle : idle;
    auto found = llvm::find_if(llvm::reverse(workers), [&](const auto &one) {
      return affinity.target.empty() || one->target.empty() ||
             one->target == affinity.target;
    });
    if (found != workers.rend()) {
      std::unique_ptr<Worker> worker = std::move(*found);
      workers.erase(std::next(found).base());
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

WorkerPool &WorkerPools::under(const CompileSettings &settings) {
  std::scoped_lock lock(mutex);
  return pools
      .try_emplace(settings.environment,
                   Command{arguments, settings.environment})
      .first->second;
}

} // namespace trireduce
