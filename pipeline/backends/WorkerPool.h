#ifndef TRI_REDUCE_PIPELINE_BACKENDS_WORKERPOOL_H
#define TRI_REDUCE_PIPELINE_BACKENDS_WORKERPOOL_H

#include "pipeline/Compiler.h"
#include "pipeline/backends/ForkServer.h"
#include "support/Json.h"

#include <atomic>

namespace trireduce {

/// The keys of a `run` request that every worker takes.
struct CommonRunKeys {
  static CommonRunKeys of(const Job &job);

  void mapJson(auto &map) {
    map.required("op", op);
    map.required("threads", threads);
    map.required("print", print);
    map.required("locations", locations);
    map.required("rewrites", rewrites);
  }

  std::string op = "run";
  bool threads = false;
  std::string print;
  bool locations = false;
  std::optional<RewriteWatch> rewrites;
};

/// The reply to a request for a pipeline: its text, or why there is none.
struct PipelineReply {
  void mapJson(auto &map) {
    map.required("ok", ok);
    map.required("text", text);
    map.optional("notes", notes);
    map.optional("bindings", bindings);
    map.optional("ir", ir);
  }

  bool ok = false;
  std::string text;
  std::vector<std::string> notes, bindings;
  /// It is set if Triton's stages changed the module before their passes.
  std::string ir;
};

template <typename Reply>
struct QueryResult {
  /// It is empty if the worker died over the request.
  std::optional<Reply> reply;
  /// What the compiler said meanwhile.
  std::string messages;
};

/// Which of the warm workers may take a request.
struct Affinity {
  /// Triton keeps some tables of the first target that a process lowers for, so
  /// a worker never changes its target.
  std::string target;
  WorkerSession *session = nullptr;
};

/// The workers of one fork server. docs/protocol.md describes the requests.
class WorkerPool {
public:
  /// With `keepsCode`, a worker holds code that it has compiled, so it may grow
  /// much further before it is replaced.
  explicit WorkerPool(Command command, bool keepsCode = false)
      : command(std::move(command)), keepsCode(keepsCode) {}

  /// Sends a request that may crash or hang. `input` is the worker's stdin.
  Expected<Outcome> run(const json::Value &request, StringRef input,
                        Isolation isolation, const Limits &limits,
                        Responder respond = nullptr,
                        const Affinity &affinity = {});
  /// Sends a `build` request.
  Expected<BuiltPipeline> build(const json::Value &request);

  /// Sends a request that runs no pass.
  template <JsonStruct Reply>
  Expected<QueryResult<Reply>> query(const json::Value &request,
                                     StringRef input = "") {
    auto raw = queryText(request, input);
    if (!raw)
      return raw.takeError();
    QueryResult<Reply> result{.messages = std::move(raw->messages)};
    if (raw->reply)
      if (Error error = readReply<Reply>(*raw->reply).moveInto(result.reply))
        return error;
    return result;
  }

  /// Starts to load the compiler for a fresh run that will follow.
  Error prepareFresh();

private:
  struct Exchange : Worker::Answer {
    std::unique_ptr<Worker> worker;
    double seconds = 0;
  };

  template <JsonStruct Reply>
  static Expected<Reply> readReply(StringRef text) {
    auto value = parseReply(text);
    if (!value)
      return value.takeError();
    auto reply = fromJson<Reply>(*value);
    if (!reply)
      return unreadableReply(reply.takeError());
    return reply;
  }
  static Expected<json::Value> parseReply(StringRef text);
  static Error unreadableReply(Error why);

  Expected<QueryResult<std::string>> queryText(const json::Value &request,
                                               StringRef input);
  Expected<Exchange> ask(Isolation isolation, StringRef request,
                         StringRef input, const Limits &limits,
                         Responder respond = nullptr,
                         const Affinity &affinity = {});
  Expected<std::unique_ptr<Worker>> take(Isolation isolation,
                                         const Affinity &affinity);
  Expected<std::shared_ptr<ForkServer>> serverFor(Isolation isolation);
  void putBack(std::unique_ptr<Worker> worker);

  const Command command;
  const bool keepsCode;
  /// Whether a worker has ever started, so that a failure to is worth a retry.
  std::atomic<bool> hasWorked = false;
  std::mutex mutex;
  std::shared_ptr<ForkServer> warmServer, spareServer;
  std::vector<std::unique_ptr<Worker>> idle;
};

/// The pools of one program. A compiler reads some variables as it loads, so
/// each environment has a fork server of its own.
class WorkerPools {
public:
  explicit WorkerPools(std::vector<std::string> arguments)
      : arguments(std::move(arguments)) {}

  WorkerPool &under(const CompileSettings &settings);

private:
  const std::vector<std::string> arguments;
  std::mutex mutex;
  std::map<std::map<std::string, std::string>, WorkerPool> pools;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_WORKERPOOL_H
