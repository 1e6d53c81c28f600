/// Results go to stdout, and everything else to stderr.

#ifndef TRI_REDUCE_TOOLS_OUTPUT_H
#define TRI_REDUCE_TOOLS_OUTPUT_H

#include "oracles/diagnosis/Diagnosis.h"
#include "pipeline/Compiler.h"
#include "pipeline/Input.h"
#include "support/Json.h"
#include "tools/Options.h"

namespace trireduce {

/// Progress, which `--quiet` leaves out.
void printProgress(const Options &options, const Twine &text);
/// Something that changes what the result means.
void printWarning(const Twine &text);
/// Prints `error`, with `--json` to stdout as well, and returns its code.
ExitCode printError(const Options &options, Error error);

/// Fails unless a result can go to `path`. An empty one always can.
Error checkResultPath(const Options &options, StringRef path);

/// Prints one object with its `schema` number.
void printJson(json::Object object);

/// Prints one object whose list may be too long to hold.
class JsonList {
public:
  explicit JsonList(StringRef key) : key(key) {}

  void add(json::Object element);
  /// Adds `rest`, or the error, which is then no longer one for the caller to
  /// print.
  Expected<ExitCode> finish(Expected<ExitCode> code, json::Object rest);

private:
  StringRef key;
  bool hasBegun = false;
};

/// Null for no failure.
json::Value toJson(const Failure &failure);
json::Value toJson(const Compiler::Info &compiler);

/// Its reproducers, without their text.
json::Value toJson(const Input &input);

/// The rows that say what a problem is, and what to check next.
std::vector<std::vector<std::string>> describeProblem(const Problem &problem);

/// Rows of cells in aligned columns. A cell's further lines are indented to it.
std::string formatTable(ArrayRef<std::vector<std::string>> rows);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_OUTPUT_H
