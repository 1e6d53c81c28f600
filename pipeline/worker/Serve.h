#ifndef TRI_REDUCE_PIPELINE_WORKER_SERVE_H
#define TRI_REDUCE_PIPELINE_WORKER_SERVE_H

#include "pipeline/worker/Protocol.h"

#include "llvm/Support/JSON.h"

#include <cstdio>
#include <unistd.h>

namespace trireduce {

using RequestHandler = llvm::function_ref<llvm::Expected<llvm::json::Object>(
    const llvm::json::Value &)>;

/// Answers the requests on a worker's socket. An error is replied as the key
/// `error`, and ends the program's work.
[[noreturn]] inline void serveOn(int socket, RequestHandler answer) {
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

/// Becomes a fork server, each of whose workers answers requests with `answer`.
[[noreturn]] inline void serve(RequestHandler answer) {
  serveOn(triReduceServe(), answer);
}

/// Asks the program a question in the middle of a request, and returns the line
/// of its answer.
inline std::string askProgram(int socket, const llvm::json::Value &question) {
  std::string text;
  llvm::raw_string_ostream(text) << protocol::questionMark << question << "\n";
  if (write(socket, text.data(), text.size()) < 0)
    _exit(0);
  for (text.clear(); text.empty() || text.back() != '\n';) {
    char chunk[256];
    ssize_t size = read(socket, chunk, sizeof chunk);
    if (size <= 0)
      _exit(0);
    text.append(chunk, size);
  }
  return text;
}

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_WORKER_SERVE_H
