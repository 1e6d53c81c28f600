/// What the program and its workers agree on. docs/protocol.md has the whole
/// exchange.

#ifndef TRI_REDUCE_PIPELINE_WORKER_PROTOCOL_H
#define TRI_REDUCE_PIPELINE_WORKER_PROTOCOL_H

#include <cstdint>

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
///   diagnostic                   a breakpoint saw an error being raised
///   origin REWRITE               a pass made the op that an error is about
///   frame ADDRESS LIBRARY        the stack of any of these, innermost first
///   watch                        rewrites are being watched
///   rewrite NUMBER / rewritten   one began or ended
///   line ADDRESS                 a breakpoint on a statement was hit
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

/// Points the functions below at a library that is loaded already. Each that
/// returns an int says whether it worked.
int triReduceOpenProbe(const char *path);

/// Returns the address of a symbol, even of a local one, or null.
void *triReduceFindSymbol(const char *name);

/// Sets the breakpoints of the plan at `path`, which is read only if `id` is
/// new. A plan is a list of 32-bit words: a count, that many addresses whose
/// stacks are wanted, and then the addresses of statements. Each breakpoint
/// writes one record, and is then off until the next call.
int triReduceArmBreakpoints(const char *path, uint64_t id);

/// Keeps the breakpoints from writing records until they are armed again.
void triReduceMuteBreakpoints();

/// Starts to note the first argument of each call to `function`, which only one
/// thread may call meanwhile.
int triReduceCatchCalls(void *function);

/// Ends that, and returns the latest argument not yet taken, or null.
void *triReduceTakeCaughtCall();

/// For the rest of this process, remembers the stack at which `insert` puts
/// each op into a block. The first call of `emitError` or `emitOpError` then
/// writes the `origin` of its op. Only one thread may run passes meanwhile.
int triReduceTraceOrigins(void *insert, void *emitError, void *emitOpError);

/// Sets the rewrite that is remembered with those stacks.
void triReduceSetRewrite(unsigned number);
}

#endif // TRI_REDUCE_PIPELINE_WORKER_PROTOCOL_H
