/// What `reduce` and `bisect` both print of a search.

#ifndef TRI_REDUCE_TOOLS_SUMMARY_H
#define TRI_REDUCE_TOOLS_SUMMARY_H

#include "reducer/driver/ReduceLoaded.h"
#include "support/Json.h"

namespace trireduce {

/// Returns the rows that say what fails, and on what.
std::vector<Row> describeFailure(const ReduceResult &result,
                                 const SearchSettings &search);
Row describePasses(const ReduceResult &result);
Row describeTime(const ReduceResult &result);

json::Object toJson(const ReduceResult &result);

/// Returns success, unless the user interrupted the work.
ExitCode exitCodeAfterSearch();

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_SUMMARY_H
