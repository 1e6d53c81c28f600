/// A store's buckets, for other programs to show. Text from inputs stays text.

#ifndef TRI_REDUCE_CORPUS_STORE_PAGES_H
#define TRI_REDUCE_CORPUS_STORE_PAGES_H

#include "corpus/store/Store.h"

namespace trireduce {

/// "3 buckets: 1 regressed, 2 new".
std::string tally(ArrayRef<Bucket> buckets);

/// A test case for each bucket, which fails if it is new or regressed, and is
/// skipped if it is known.
std::string asJunit(const Store &store, ArrayRef<Bucket> buckets);

/// For a job summary.
std::string asMarkdown(const Store &store, ArrayRef<Bucket> buckets);

/// One page that loads nothing and runs nothing.
std::string asHtml(const Store &store, ArrayRef<Bucket> buckets);

/// `text` for HTML or XML, within an element or a quoted attribute.
std::string escaped(StringRef text);

/// Whether `url` is safe to link to.
bool isWebUrl(StringRef url);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_PAGES_H
