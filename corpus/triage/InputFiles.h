#ifndef TRI_REDUCE_CORPUS_TRIAGE_INPUTFILES_H
#define TRI_REDUCE_CORPUS_TRIAGE_INPUTFILES_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"

namespace trireduce {

/// Returns the files among `paths`, and those in and below its folders that are
/// not hidden, as far as they belong to `shard`. The store and its pages are
/// left out, and a folder that cannot be read costs a warning.
Expected<std::vector<std::string>> inputFiles(ArrayRef<std::string> paths,
                                              const StoreRequest &store,
                                              const Shard &shard,
                                              Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_INPUTFILES_H
