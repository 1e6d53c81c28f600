/// What `reduce` and `bisect` both print of a search.

#ifndef TRI_REDUCE_TOOLS_SUMMARY_H
#define TRI_REDUCE_TOOLS_SUMMARY_H

#include "reducer/driver/Reduce.h"
#include "support/Json.h"

namespace trireduce {

/// Returns the rows that say what fails, and on what.
std::vector<Row> describeFailure(const ReduceResult &result,
                                 const SearchSettings &search);
/// Points to the command that finds a workaround and the release with the fix.
inline Row describeExplain(const std::string &command) {
  return {"explain", command};
}
Row describePasses(const ReduceResult &result);
Row describeTime(const ReduceResult &result);

json::Object toJson(const ReduceResult &result);

/// These two are all that `reduce` prints of IR that it has written.
std::vector<Row> summarize(const ReduceResult &result,
                           const SearchSettings &search,
                           const ReduceOutputs &outputs);
json::Object toJson(const ReduceResult &result, const std::string &output);

/// Returns success, unless the user interrupted the work.
ExitCode exitCodeAfterSearch();

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_SUMMARY_H
