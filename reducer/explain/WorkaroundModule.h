#ifndef TRI_REDUCE_REDUCER_EXPLAIN_WORKAROUNDMODULE_H
#define TRI_REDUCE_REDUCER_EXPLAIN_WORKAROUNDMODULE_H

#include "reducer/explain/Change.h"
#include "reducer/explain/Subject.h"

namespace trireduce {

/// Returns a Python module that makes `changes` to each compilation of the
/// subject's kernel on its release, and to nothing else.
Expected<std::string> writeWorkaroundModule(const Subject &subject,
                                            const Changes &changes);

/// Returns whether `text` is such a module, and with a `subject`, whether it is
/// one for that kernel and that failure.
bool isWorkaroundModule(StringRef text, const Subject *subject = nullptr);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_WORKAROUNDMODULE_H
