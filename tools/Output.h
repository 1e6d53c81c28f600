/// Results go to stdout, and everything else to stderr.

#ifndef TRI_REDUCE_TOOLS_OUTPUT_H
#define TRI_REDUCE_TOOLS_OUTPUT_H

#include "support/Json.h"
#include "support/Strings.h"
#include "tools/Options.h"

namespace trireduce {

/// Progress, which `--quiet` leaves out.
void printProgress(const Options &options, const Twine &text);
/// Something that changes what the result means.
void printWarning(const Twine &text);
/// Prints `error`, with `--json` to stdout as well, and returns its code.
ExitCode printError(const Options &options, Error error);

/// Prints one object with its `schema` number.
void printJson(json::Object object);

/// Prints one object whose list may be too long to hold.
class JsonList {
public:
  explicit JsonList(StringRef key) : key(key) {}

  void add(json::Object element);
  /// Ends the object with the keys of `rest`.
  void finish(json::Object rest);
  /// Ends it with `error`, in place of `printError`.
  ExitCode fail(Error error);

private:
  StringRef key;
  bool hasBegun = false;
};

/// Rows of cells in aligned columns. A cell's further lines are indented to it.
std::string formatTable(ArrayRef<std::vector<std::string>> rows);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_OUTPUT_H
