#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_JUNIT_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_JUNIT_H

#include "support/Decode.h"

namespace trireduce::logs {

/// Returns whether a text that starts with `head` is a JUnit report.
bool startsLikeJunit(StringRef head);

/// Returns the log that pytest prints for the same run: a banner for each test,
/// then its traceback, its output and, if it failed, its line of the summary.
/// Each line keeps its number. The source yields an error where the XML is
/// damaged.
ByteSource junitAsLog(ByteSource xml);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_JUNIT_H
