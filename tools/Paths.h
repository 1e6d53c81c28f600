/// The files that a command reads, and those that it may write.

#ifndef TRI_REDUCE_TOOLS_PATHS_H
#define TRI_REDUCE_TOOLS_PATHS_H

#include "tools/Options.h"

namespace trireduce {

/// The files among `paths`, and those in and below its folders that are not
/// hidden. With `--shard`, only this one's.
Expected<std::vector<std::string>> filesIn(const Options &options,
                                           bool sharded);

/// Fails if one of the results that the options name is `input`.
Error checkNotOverwritten(const Options &options, StringRef input);

/// Fails unless a result can go to each of `paths`. An empty one always can.
Error checkResultPaths(const Options &options, ArrayRef<std::string> paths);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_PATHS_H
