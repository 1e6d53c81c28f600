#ifndef TRI_REDUCE_SUPPORT_INTERRUPT_H
#define TRI_REDUCE_SUPPORT_INTERRUPT_H

namespace trireduce {

/// Turns the first SIGINT, SIGTERM or SIGHUP into `wasInterrupted`. A second
/// one ends the program at once.
void catchInterrupts();

bool wasInterrupted();

/// How long a search that is told to stop may spend on confirming its result.
constexpr double graceSeconds = 1.2;

/// Whether the interrupt came longer ago than that.
bool isInterruptOverdue();

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_INTERRUPT_H
