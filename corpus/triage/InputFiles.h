#ifndef TRI_REDUCE_CORPUS_TRIAGE_INPUTFILES_H
#define TRI_REDUCE_CORPUS_TRIAGE_INPUTFILES_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"

namespace trireduce {

/// Returns the files among `paths`, and those in and below its folders, as far
/// as they belong to `shard`. Links are followed. The store and its pages are
/// left out, and whatever else is passed over goes to `unread`.
Expected<std::vector<std::string>> inputFiles(ArrayRef<std::string> paths,
                                              const StoreRequest &store,
                                              const Shard &shard,
                                              UnreadList &unread);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_INPUTFILES_H
