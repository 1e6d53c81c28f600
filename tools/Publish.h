#ifndef TRI_REDUCE_TOOLS_PUBLISH_H
#define TRI_REDUCE_TOOLS_PUBLISH_H

#include "corpus/Store.h"
#include "tools/Options.h"

namespace trireduce {

/// The store of `--store`. Fails early if a page cannot be written.
Expected<Store> openStore(const Options &options, bool create);

/// Its buckets, with a warning for each damaged file.
std::vector<Bucket> bucketsOf(const Store &store);

/// Ends a command on a store: writes the pages, and prints the buckets or with
/// `--json` adds them to `object`. If it `changed` the store, it also writes
/// the summaries, and what was news is none after this.
Expected<ExitCode> publish(const Options &options, const Store &store,
                           json::Object &object, bool changed);

/// The same, and then prints `object` if it is wanted.
Expected<ExitCode> finish(const Options &options, const Store &store,
                          bool changed, json::Object object = {});

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_PUBLISH_H
