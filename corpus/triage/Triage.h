#ifndef TRI_REDUCE_CORPUS_TRIAGE_TRIAGE_H
#define TRI_REDUCE_CORPUS_TRIAGE_TRIAGE_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"
#include "corpus/triage/TriagedInput.h"

namespace trireduce {

struct TriageRequest {
  /// Logs, reproducers, or folders of them.
  std::vector<std::string> paths;
  BatchSettings batch;
  /// With no folder, nothing is stored or reduced.
  StoreRequest store;
};

/// What has become of one file, or of one member of an archive.
struct TriageEntry {
  /// It has only its name if the file was seen before.
  TriagedInput input;
  /// Its sighting in an earlier run, if there was one.
  std::optional<Seen> seenBefore;
  /// The bucket of its first failure in the store, or with no store that of its
  /// diagnosis.
  std::string bucket;
};

struct TriageResult {
  /// It is set if there is a store.
  std::optional<StoreSummary> store;
  /// It is false if the store lacks an input because the machine lacked
  /// something. Without a store, each entry has its own error.
  bool isComplete = true;
  /// What was not read. The store's summary has the same.
  std::vector<Unread> unread;
};

/// Diagnoses and replays each file, and adds it to the store if there is one.
/// `onEntry` gets each file in order, on the caller's thread. The result does
/// not hold them, since there may be too many.
Expected<TriageResult>
triage(const TriageRequest &request, Observer &observer,
       llvm::function_ref<void(const TriageEntry &)> onEntry);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_TRIAGE_H
