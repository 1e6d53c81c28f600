#ifndef TRI_REDUCE_SUPPORT_INTERRUPT_H
#define TRI_REDUCE_SUPPORT_INTERRUPT_H

namespace trireduce {

/// Turns the first SIGINT or SIGTERM into `wasInterrupted`. A second one ends
/// the program at once.
void catchInterrupts();

bool wasInterrupted();

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_INTERRUPT_H
