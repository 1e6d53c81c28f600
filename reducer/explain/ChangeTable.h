#ifndef TRI_REDUCE_REDUCER_EXPLAIN_CHANGETABLE_H
#define TRI_REDUCE_REDUCER_EXPLAIN_CHANGETABLE_H

#include "reducer/explain/Change.h"
#include "reducer/explain/Subject.h"

namespace trireduce {

/// Returns the options, settings and loop attributes that could make a
/// difference to `subject`, the cheapest first. For a launch that runs out of a
/// resource, they are the steps to a smaller config, the nearest first.
Changes changesFor(const Subject &subject);

/// Returns whether a kernel can be right without this pass, or a pattern of it.
bool isOptionalPass(StringRef pass);

/// Returns whether `text` is a number, a flag, None or a plain string in
/// Python.
bool isPlainLiteral(StringRef text);

/// Returns a phrase that tells the user what to change, and where.
std::string describe(const Change &change, const Subject &subject);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_CHANGETABLE_H
