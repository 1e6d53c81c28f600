/// Forks workers from a compiler that has been loaded once.

#include "pipeline/worker/Protocol.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using trireduce::protocol::Control;
using trireduce::protocol::forkDescriptors;

namespace {

using Descriptors = std::array<int, forkDescriptors>;

bool receive(Control &control, Descriptors &descriptors) {
  iovec data = {&control, sizeof control};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> space = {};
  msghdr message = {};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = space.data();
  message.msg_controllen = space.size();
  if (TEMP_FAILURE_RETRY(recvmsg(STDIN_FILENO, &message, MSG_CMSG_CLOEXEC)) !=
      sizeof control)
    return false;
  // A server that is out of descriptors receives only some of them.
  descriptors.fill(-1);
  if (cmsghdr *header = CMSG_FIRSTHDR(&message))
    std::memcpy(descriptors.data(), CMSG_DATA(header),
                header->cmsg_len - CMSG_LEN(0));
  return true;
}

int becomeWorker(const Descriptors &descriptors) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream) {
    dup2(descriptors[stream], stream);
    close(descriptors[stream]);
  }
  return descriptors.back();
}

/// A worker stays a zombie until this, so its pid cannot be reused while the
/// program still watches it.
int endWorker(int pid) {
  kill(-pid, SIGKILL);
  kill(pid, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  return status;
}

} // namespace

int triReduceServe() {
  Control control = {};
  Descriptors descriptors = {};
  while (receive(control, descriptors)) {
    int answer = 0;
    if (control.kind == Control::End) {
      answer = endWorker(control.pid);
    } else {
      answer = descriptors.back() < 0 ? -1 : fork();
      if (answer == 0)
        return becomeWorker(descriptors);
      for (int descriptor : descriptors)
        close(descriptor);
    }
    if (send(STDIN_FILENO, &answer, sizeof answer, MSG_NOSIGNAL) < 0)
      break;
  }
  _exit(0);
}
