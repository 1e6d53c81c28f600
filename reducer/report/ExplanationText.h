#ifndef TRI_REDUCE_REDUCER_REPORT_EXPLANATIONTEXT_H
#define TRI_REDUCE_REDUCER_REPORT_EXPLANATIONTEXT_H

#include "reducer/explain/Explanation.h"
#include "support/Table.h"

namespace trireduce {

/// Returns the rows of an explanation, each with a label or none. They have no
/// IR.
std::vector<Row> describe(const Explanation &explanation);

/// Returns the IR before and after a rewrite, as the lines of a diff with a
/// little context. Where the rewrite never ended, they are the IR before it.
std::vector<std::string> describeEffect(const Rewrite &rewrite);

/// Returns a section for a report, bounded and anonymous as the rest of that
/// is.
std::string explanationAsMarkdown(const Explanation &explanation);

/// Returns the heading of a report that has no reproducer.
std::string titleOf(const Explanation &explanation);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_EXPLANATIONTEXT_H
