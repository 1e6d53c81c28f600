#ifndef TRI_REDUCE_PIPELINE_WORKER_SERVE_H
#define TRI_REDUCE_PIPELINE_WORKER_SERVE_H

#include "pipeline/worker/Protocol.h"

#include "llvm/Support/JSON.h"

#include <cstdio>
#include <unistd.h>

namespace trireduce {

/// Becomes a fork server, each of whose workers answers requests with `answer`.
/// An error is replied as the key `error`, and ends the program's work.
[[noreturn]] inline void
serve(llvm::function_ref<
      llvm::Expected<llvm::json::Object>(const llvm::json::Value &)> answer) {
  int socket = triReduceServe();
  FILE *requests = fdopen(socket, "r");
  llvm::raw_fd_ostream replies(socket, /*shouldClose=*/false);
  char *line = nullptr;
  size_t capacity = 0;
  while (requests && getline(&line, &capacity, requests) > 0) {
    auto request = llvm::json::parse(line);
    auto reply = request ? answer(*request) : request.takeError();
    llvm::json::Object fields;
    if (reply)
      fields = std::move(*reply);
    else
      fields["error"] = llvm::json::fixUTF8(llvm::toString(reply.takeError()));
    replies << llvm::json::Value(std::move(fields)) << "\n";
    replies.flush();
  }
  _exit(0);
}

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_WORKER_SERVE_H
