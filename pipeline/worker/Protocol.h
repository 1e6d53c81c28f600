/// What the program and its workers agree on. docs/protocol.md has the whole
/// exchange.

#ifndef TRI_REDUCE_PIPELINE_WORKER_PROTOCOL_H
#define TRI_REDUCE_PIPELINE_WORKER_PROTOCOL_H

namespace trireduce::protocol {

/// Other projects keep workers that an earlier release's source was compiled
/// into, so a change that those would misread needs a new number.
constexpr int version = 1;

/// The first argument of a worker that `TriReduceMain` has made.
constexpr const char *serveFlag = "--serve-tri-reduce";

/// A message to a fork server, which answers with one int.
struct Control {
  enum Kind : int {
    /// Forks a worker, with the `forkDescriptors` descriptors that come with
    /// the
    /// message. The answer is its pid, or -1.
    Fork,
    /// Kills the group of worker `pid`. The answer is its wait status.
    End,
  } kind;
  int pid;
};

/// The descriptors are the worker's three standard streams, then its socket.
constexpr int forkDescriptors = 4;

/// Starts a line on a worker's socket that is a question rather than the reply.
constexpr char questionMark = '?';

/// Starts a line of the error stream that is a record for the program rather
/// than a message of the compiler:
///
///   start                        the input parsed and verified
///   enter NAME / leave           a pass began or ended
///   verify                       a failed pass's result is verified again
///   signal NUMBER ADDRESS DEEP   a fatal signal; DEEP is 1 on a stack overflow
///   frame ADDRESS LIBRARY        its stack, innermost first
constexpr char recordMark = '\x1e';

} // namespace trireduce::protocol

/// The runtime library, which every compiler process preloads, exports these.
extern "C" {

/// Serves `Control` messages on stdin until it closes. Returns only in a forked
/// worker, with the socket on which its requests arrive.
int triReduceServe();

/// From now on, a crash that leaves memory intact is recorded and then passed
/// to the compiler's own crash recovery, so that the worker lives on.
void triReduceAllowRecovery();

/// Makes crashes fatal again. Returns whether one was recovered from.
int triReduceEndRecovery();
}

#endif // TRI_REDUCE_PIPELINE_WORKER_PROTOCOL_H
