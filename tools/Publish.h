#ifndef TRI_REDUCE_TOOLS_PUBLISH_H
#define TRI_REDUCE_TOOLS_PUBLISH_H

#include "corpus/store/Store.h"
#include "tools/Output.h"

namespace trireduce {

/// The store of `--store`. Fails early if a page cannot be written.
Expected<Store> openStore(const Options &options, bool create);

/// Its buckets, with a warning for each damaged file.
std::vector<Bucket> bucketsOf(const Store &store);

/// How a command on a store has ended.
struct Ending {
  /// It wrote to the store, and so has to tell the news.
  bool tellsNews = true;
  /// Unless this is success, work was left undone, and the news stays news.
  ExitCode code = ExitCode::Success;
  /// For `--json`: its own keys, and the list that it has begun, if any.
  json::Object keys;
  JsonList *list = nullptr;
};

/// Writes the pages, and prints the buckets.
Expected<ExitCode> finish(const Options &options, const Store &store,
                          Ending ending = {});

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_PUBLISH_H
