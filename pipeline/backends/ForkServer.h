#ifndef TRI_REDUCE_PIPELINE_BACKENDS_FORKSERVER_H
#define TRI_REDUCE_PIPELINE_BACKENDS_FORKSERVER_H

#include "support/Process.h"

#include <memory>
#include <mutex>

namespace trireduce {

/// A process that loads a compiler once and forks workers from it.
class ForkServer {
public:
  /// Returns at once; the first `fork` waits for the compiler to load.
  static Expected<std::shared_ptr<ForkServer>> start(Command command);

  /// Forks a worker that has these streams and this socket, and returns its
  /// pid.
  Expected<int> fork(const Streams &streams, int socket);
  /// Kills a worker, unless it has exited, and all that it started.
  ExitStatus end(int pid);

  ForkServer(Process process, Descriptor control, MemoryFile log)
      : process(std::move(process)), control(std::move(control)),
        log(std::move(log)) {}

private:
  Error whyItEnded();

  std::mutex mutex;
  Process process;
  Descriptor control;
  MemoryFile log;
  bool loaded = false;
};

/// Answers a question that a worker asks during a request. Both are JSON.
using Responder = llvm::function_ref<Expected<std::string>(StringRef)>;

/// A forked compiler that answers one request at a time.
class Worker {
public:
  struct Answer {
    Stop stop = Stop::Done;
    /// It is empty if the worker died or was stopped. It then takes no more
    /// requests.
    std::string reply;
    ExitStatus status;
    std::string output, errors;
  };

  static Expected<std::unique_ptr<Worker>>
  fork(std::shared_ptr<ForkServer> server);
  Worker(std::shared_ptr<ForkServer> server, Streams streams, Descriptor socket,
         int pid)
      : server(std::move(server)), streams(std::move(streams)),
        socket(std::move(socket)), pid(pid) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() { end(); }

  /// `request` is one line of JSON, and `input` the worker's stdin for it.
  Expected<Answer> ask(StringRef request, StringRef input, const Limits &limits,
                       Responder respond);
  /// Returns whether it holds `most` bytes, or `growth` more than at the first
  /// call.
  bool isBloated(size_t most, size_t growth) {
    size_t bytes = residentBytes(pid);
    if (firstBytes == 0)
      firstBytes = bytes;
    return bytes >= std::min(most, firstBytes + growth);
  }

  /// The target that it has compiled for, if any.
  std::string target;

private:
  ExitStatus end();

  std::shared_ptr<ForkServer> server;
  Streams streams;
  Descriptor socket;
  int pid;
  size_t firstBytes = 0;
};

/// A series of jobs with the same environment, in workers that are forked for
/// them. What each job does then depends only on those before it in the series.
struct WorkerSession {
  std::vector<std::unique_ptr<Worker>> idle;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_FORKSERVER_H
