#include "pipeline/backends/ForkServer.h"

#include "pipeline/backends/Records.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/worker/Protocol.h"
#include "support/Interrupt.h"
#include "support/Strings.h"

#include <array>
#include <csignal>
#include <cstring>
#include <sys/socket.h>
#include <unistd.h>

namespace trireduce {
namespace {

using protocol::Control;

/// A compiler of several hundred megabytes on a cold network disk is slow.
constexpr double secondsToLoad = 300;

Expected<std::array<Descriptor, 2>> socketPair(int type) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return systemError("cannot create a socket");
  return std::array{Descriptor(ends[0]), Descriptor(ends[1])};
}

bool sendControl(int socket, Control control, ArrayRef<int> descriptors) {
  constexpr size_t maxBytes = protocol::forkDescriptors * sizeof(int);
  alignas(cmsghdr) std::array<char, CMSG_SPACE(maxBytes)> space = {};
  iovec data = {&control, sizeof control};
  msghdr message = {};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  if (!descriptors.empty()) {
    message.msg_control = space.data();
    message.msg_controllen = space.size();
    auto *header = reinterpret_cast<cmsghdr *>(space.data());
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(maxBytes);
    std::memcpy(CMSG_DATA(header), descriptors.data(), maxBytes);
  }
  return sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof control;
}

std::optional<int> receiveAnswer(int socket) {
  int answer = 0;
  if (recv(socket, &answer, sizeof answer, 0) != sizeof answer)
    return std::nullopt;
  return answer;
}

/// Returns an empty string if the socket closes before the line ends.
std::string receiveLine(int socket) {
  std::string line;
  std::array<char, 4096> buffer;
  while (!line.ends_with('\n')) {
    ssize_t size = recv(socket, buffer.data(), buffer.size(), 0);
    if (size <= 0)
      return "";
    line.append(buffer.data(), size);
  }
  return line;
}

} // namespace

Expected<std::shared_ptr<ForkServer>> ForkServer::start(Command command) {
  if (Error error = preloadRuntime(command))
    return error;
  auto sockets = socketPair(SOCK_SEQPACKET);
  if (!sockets)
    return sockets.takeError();
  auto log = MemoryFile::create();
  if (!log)
    return log.takeError();
  auto process =
      Process::start(command, (*sockets)[1].get(), log->fd(), log->fd());
  if (!process)
    return process.takeError();
  return std::make_shared<ForkServer>(
      std::move(*process), std::move((*sockets)[0]), std::move(*log));
}

Expected<int> ForkServer::fork(const Streams &streams, int socket) {
  std::scoped_lock lock(mutex);
  if (!sendControl(control.get(), {Control::Fork, 0},
                   {streams.input.fd(), streams.output.fd(),
                    streams.errors.fd(), socket}))
    return whyItEnded();
  if (!loaded) {
    Limits limits{.seconds = secondsToLoad, .cancelled = isInterruptOverdue};
    Stop stop = watch(process.pid(), control.get(), nullptr, limits, nullptr);
    if (stop != Stop::Done) {
      process.end();
      return stop == Stop::Cancelled ? interrupted()
                                     : missing("it never finished loading");
    }
    loaded = true;
  }
  std::optional<int> pid = receiveAnswer(control.get());
  if (!pid)
    return whyItEnded();
  if (*pid < 0)
    return missing("cannot fork a worker. Free some memory, raise the limit on "
                   "open files, or lower -j.");
  return *pid;
}

ExitStatus ForkServer::end(int pid) {
  std::scoped_lock lock(mutex);
  std::optional<int> status;
  if (sendControl(control.get(), {Control::End, pid}, {}))
    status = receiveAnswer(control.get());
  // A server that is gone has taken its workers along.
  return status ? ExitStatus::fromWait(*status) : ExitStatus{.signal = SIGKILL};
}

Error ForkServer::whyItEnded() {
  std::string said =
      readOutcome(log.read(1 << 20), Outcome::End::Died).messages;
  StringRef lastLine = StringRef(said).trim();
  lastLine = lastLine.substr(lastLine.rfind('\n') + 1);
  return missing(lastLine.empty() ? "it ended without a message"
                                  : printable(lastLine, 300));
}

Expected<std::unique_ptr<Worker>>
Worker::fork(std::shared_ptr<ForkServer> server) {
  auto streams = Streams::create();
  if (!streams)
    return streams.takeError();
  auto sockets = socketPair(SOCK_STREAM);
  if (!sockets)
    return sockets.takeError();
  auto pid = server->fork(*streams, (*sockets)[1].get());
  if (!pid)
    return pid.takeError();
  return std::make_unique<Worker>(std::move(server), std::move(*streams),
                                  std::move((*sockets)[0]), *pid);
}

Expected<Worker::Answer> Worker::ask(StringRef request, StringRef input,
                                     const Limits &limits, Responder respond) {
  if (Error error = streams.input.assign(input))
    return error;
  Answer answer;
  std::string line = (request + "\n").str();
  Stopwatch stopwatch;
  Limits remaining = limits;
  while (send(socket.get(), line.data(), line.size(), MSG_NOSIGNAL) > 0) {
    answer.stop = watch(pid, socket.get(), nullptr, remaining, &streams);
    if (answer.stop == Stop::Done)
      answer.reply = receiveLine(socket.get());
    if (!respond || !answer.reply.starts_with(protocol::questionMark))
      break;
    if (Error error =
            respond(std::exchange(answer.reply, "").substr(1)).moveInto(line))
      return error;
    line += '\n';
    // A worker that keeps asking never lets `watch` look at the limits.
    remaining.seconds = limits.seconds - stopwatch.seconds();
    if (remaining.seconds < 0 || limits.isCancelled()) {
      answer.stop = remaining.seconds < 0 ? Stop::Time : Stop::Cancelled;
      break;
    }
  }
  if (answer.reply.empty())
    answer.status = end();
  // The trace of a front end is of use even if that has died.
  if (answer.stop != Stop::Memory)
    answer.output = streams.output.read();
  answer.errors = readErrors(streams, answer.stop);
  if (!answer.output.empty())
    if (Error error = streams.output.assign(""))
      return error;
  if (Error error = streams.errors.assign(""))
    return error;
  return answer;
}

ExitStatus Worker::end() {
  return pid == 0 ? ExitStatus{} : server->end(std::exchange(pid, 0));
}

} // namespace trireduce
