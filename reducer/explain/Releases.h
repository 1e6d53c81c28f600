#ifndef TRI_REDUCE_REDUCER_EXPLAIN_RELEASES_H
#define TRI_REDUCE_REDUCER_EXPLAIN_RELEASES_H

#include "reducer/explain/Explanation.h"
#include "reducer/explain/Subject.h"

namespace trireduce {

/// Returns a row for the Triton of each of `pythons`. Each gets the first form
/// of the subject that it can take, and one that can take none stops no other.
Expected<std::vector<ReleaseRow>> tryReleases(const Subject &subject,
                                              ArrayRef<std::string> pythons,
                                              unsigned jobs,
                                              Observer &observer);

/// Sorts `rows`, and finds where the failure of the release `failing` came and
/// where it went.
ReleaseTable tabulate(std::vector<ReleaseRow> rows, StringRef failing);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_RELEASES_H
