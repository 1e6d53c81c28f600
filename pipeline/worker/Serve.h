#ifndef TRI_REDUCE_PIPELINE_WORKER_SERVE_H
#define TRI_REDUCE_PIPELINE_WORKER_SERVE_H

#include "pipeline/worker/Protocol.h"

#include "llvm/Support/JSON.h"

#include <cstdio>
#include <unistd.h>

namespace trireduce {

/// Becomes a fork server, each of whose workers answers requests with `answer`.
[[noreturn]] inline void serve(
    llvm::function_ref<llvm::json::Object(const llvm::json::Object &)> answer) {
  int socket = triReduceServe();
  FILE *requests = fdopen(socket, "r");
  llvm::raw_fd_ostream replies(socket, /*shouldClose=*/false);
  char *line = nullptr;
  size_t capacity = 0;
  while (requests && getline(&line, &capacity, requests) > 0) {
    llvm::json::Value request = llvm::cantFail(llvm::json::parse(line));
    replies << llvm::json::Value(answer(*request.getAsObject())) << "\n";
    replies.flush();
  }
  _exit(0);
}

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_WORKER_SERVE_H
