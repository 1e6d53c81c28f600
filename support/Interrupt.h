#ifndef TRI_REDUCE_SUPPORT_INTERRUPT_H
#define TRI_REDUCE_SUPPORT_INTERRUPT_H

namespace trireduce {

/// Turns the first SIGINT, SIGTERM or SIGHUP into `wasInterrupted`. A second
/// one ends the program at once, unless it comes within 250 ms of the first,
/// as that of `timeout` does.
void catchInterrupts();

bool wasInterrupted();

/// How long a search that is told to stop may spend on confirming its result.
constexpr double graceSeconds = 1.2;

/// Returns whether an interrupt came more than `graceSeconds` ago.
bool isInterruptOverdue();

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_INTERRUPT_H
