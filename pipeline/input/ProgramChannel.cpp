#include "pipeline/input/ProgramChannel.h"

#include <array>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace trireduce {

Expected<json::Value> ProgramChannel::receive() {
  while (pending.find('\n') == std::string::npos) {
    std::array<char, 16384> chunk;
    ssize_t size =
        TEMP_FAILURE_RETRY(recv(socket.get(), chunk.data(), chunk.size(), 0));
    if (size <= 0)
      return interrupted();
    pending.append(chunk.data(), size);
  }
  size_t end = pending.find('\n');
  auto message = parseJson(StringRef(pending).take_front(end));
  pending.erase(0, end + 1);
  return message;
}

Error ProgramChannel::send(const json::Value &message) {
  std::string line = formatJson(message) + "\n";
  for (StringRef rest = line; !rest.empty();) {
    ssize_t size = TEMP_FAILURE_RETRY(
        ::send(socket.get(), rest.begin(), rest.size(), MSG_NOSIGNAL));
    if (size < 0)
      return interrupted();
    rest = rest.drop_front(size);
  }
  return Error::success();
}

void ProgramChannel::hangUp() const { shutdown(socket.get(), SHUT_RDWR); }

Expected<ProgramSocket> ProgramSocket::listenIn(const std::string &folder) {
  // The path of a socket may have only 108 bytes, and a folder's can be longer.
  Descriptor directory(open(folder.c_str(), O_PATH | O_CLOEXEC));
  sockaddr_un address = {.sun_family = AF_UNIX};
  llvm::copy("/proc/self/fd/" + std::to_string(directory.get()) + "/socket",
             address.sun_path);
  Descriptor socket(
      ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (socket.get() < 0 ||
      bind(socket.get(), reinterpret_cast<const sockaddr *>(&address),
           sizeof address) != 0 ||
      listen(socket.get(), SOMAXCONN) != 0)
    return systemError("cannot create a socket in " + folder);
  return ProgramSocket(std::move(socket), folder);
}

std::unique_ptr<ProgramChannel> ProgramSocket::accept() const {
  Descriptor connection(accept4(socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
  return connection.get() < 0
             ? nullptr
             : std::make_unique<ProgramChannel>(std::move(connection), folder);
}

} // namespace trireduce
