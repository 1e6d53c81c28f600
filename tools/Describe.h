/// Turns the values that several commands print into JSON and into rows.

#ifndef TRI_REDUCE_TOOLS_DESCRIBE_H
#define TRI_REDUCE_TOOLS_DESCRIBE_H

#include "corpus/store/Publish.h"
#include "oracles/failure/Failure.h"
#include "pipeline/Compiler.h"
#include "pipeline/Input.h"
#include "tools/Console.h"

namespace trireduce {

/// Returns null for no failure.
json::Value toJson(const Failure &failure);
json::Value toJson(const Compiler::Info &compiler);
/// Lists its reproducers, without their text.
json::Value toJson(const Input &input);
json::Value toJson(ArrayRef<Unread> unread);

/// Returns the failure's headline, with the limit that it ran into, and then
/// its details.
std::vector<std::string> describe(const Failure &failure, const Limits &limits);

/// Prints "fails: ", and that description.
void printFailure(const Console &console, const Failure &failure,
                  const Limits &limits);

/// Appends a row for each of `lines`, with `label` on the first.
void appendRows(std::vector<Row> &rows, StringRef label,
                ArrayRef<std::string> lines);

/// Prints the buckets. With `--json`, the object has `keys` too.
void printStore(Console &console, const StoreSummary &summary,
                json::Object keys = {});

/// Returns the exit code of a command on a store that has done all its work.
ExitCode exitCodeFor(const StoreSummary &summary, bool failsOnNews);

/// Does the same, and records that the news was told, if it got to stdout.
ExitCode reportNews(Console &console, const StoreSummary &summary,
                    bool failsOnNews);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_DESCRIBE_H
