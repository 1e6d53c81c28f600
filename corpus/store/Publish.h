#ifndef TRI_REDUCE_CORPUS_STORE_PUBLISH_H
#define TRI_REDUCE_CORPUS_STORE_PUBLISH_H

#include "corpus/store/CoverageReport.h"
#include "corpus/store/Store.h"

namespace trireduce {

/// A store, and the pages to write of it. An empty path asks for no page, and
/// `-` is stdout.
struct StoreRequest {
  std::vector<std::string> pages() const { return {junit, markdown, html}; }

  std::string folder;
  std::string junit, markdown, html;
};

/// A store as a call has left it.
struct StoreSummary {
  /// Returns the ids of the buckets that are news.
  std::vector<std::string> news() const;
  /// Records that the user has been told the news. Call it only once they have,
  /// and only after a call that did all its work.
  void markReported(Observer &observer) const;

  /// Returns the gravest exit code among what was not read.
  ExitCode codeOfUnread() const;

  Store store;
  std::vector<Bucket> buckets;
  /// What the call was given and did not read.
  std::vector<Unread> unread;
  /// It is set if the fuzzer has measured any.
  std::optional<CoverageReport> coverage;
};

/// Opens the store. It fails early if a page cannot be written.
Expected<Store> openStore(const StoreRequest &request, bool create);

/// Writes the pages, and each bucket's own summary, after a change to `store`.
Expected<StoreSummary> publish(const Store &store, const StoreRequest &request,
                               Observer &observer,
                               std::vector<Unread> unread = {});

/// Writes the pages of a store, and changes nothing in it.
Expected<StoreSummary> showStore(const StoreRequest &request,
                                 Observer &observer);

/// Records that `url` is the issue of the bucket with this id or alias.
Expected<StoreSummary> markBucket(const StoreRequest &request, StringRef id,
                                  StringRef url, Observer &observer);

/// Adds the stores in the folders `sources` to the store.
Expected<StoreSummary> mergeStores(const StoreRequest &request,
                                   ArrayRef<std::string> sources,
                                   Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_PUBLISH_H
