#ifndef TRI_REDUCE_PIPELINE_INPUT_PROGRAMCHANNEL_H
#define TRI_REDUCE_PIPELINE_INPUT_PROGRAMCHANNEL_H

#include "support/Json.h"
#include "support/MemoryFile.h"

namespace trireduce {

/// The connection with one process of a captured program, on which each message
/// is a line of JSON. docs/protocol.md describes them.
class ProgramChannel {
public:
  /// `folder` is that of the capture.
  ProgramChannel(Descriptor socket, std::string folder)
      : folder(std::move(folder)), socket(std::move(socket)) {}

  /// Waits for the next message. It is an `Interruption` once the process has
  /// ended, or `hangUp` has been called.
  Expected<json::Value> receive();
  Error send(const json::Value &message);
  /// Any thread may call this.
  void hangUp() const;

  /// Sends a request, and reads its reply.
  template <JsonStruct Reply>
  Expected<Reply> ask(const json::Value &request) {
    if (Error error = send(request))
      return error;
    auto reply = receive();
    if (!reply)
      return reply.takeError();
    return fromJson<Reply>(*reply);
  }

  const std::string folder;

private:
  Descriptor socket;
  std::string pending;
};

/// The socket in a capture's folder, to which its processes connect.
class ProgramSocket {
public:
  static Expected<ProgramSocket> listenIn(const std::string &folder);

  /// Returns a connection that is waiting, or null. It does not block.
  std::unique_ptr<ProgramChannel> accept() const;

private:
  ProgramSocket(Descriptor socket, std::string folder)
      : socket(std::move(socket)), folder(std::move(folder)) {}

  Descriptor socket;
  std::string folder;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_PROGRAMCHANNEL_H
