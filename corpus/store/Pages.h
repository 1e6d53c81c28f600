/// A store's buckets, for other programs to show. Text from inputs stays text.

#ifndef TRI_REDUCE_CORPUS_STORE_PAGES_H
#define TRI_REDUCE_CORPUS_STORE_PAGES_H

#include "corpus/store/Bucket.h"
#include "corpus/store/CoverageReport.h"
#include "corpus/store/Unread.h"

namespace trireduce {

/// Returns a phrase such as "3 buckets: 1 regressed, 2 new; 1 not read".
std::string tally(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread);

/// Returns a phrase such as "kernel add, target cuda:90, origin a.log:7".
std::string describeWhereabouts(const Bucket &bucket);

/// Returns a test case for each bucket, which fails if it is new or regressed,
/// and is skipped if it is known. What was not read is an error, or else
/// skipped.
std::string asJunit(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread);

/// Returns Markdown for a job summary.
std::string asMarkdown(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread);

/// Returns one page that loads nothing and runs nothing.
std::string asHtml(ArrayRef<Bucket> buckets, ArrayRef<Unread> unread,
                   const std::optional<CoverageReport> &coverage = {});

/// Returns the section of that page on coverage.
std::string asHtml(const CoverageReport &coverage);

/// Returns `text` escaped for HTML or XML, within an element or a quoted
/// attribute.
std::string escaped(StringRef text);

/// Returns whether `url` is safe to link to.
bool isWebUrl(StringRef url);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_PAGES_H
