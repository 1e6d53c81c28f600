#include "pipeline/input/logs/Reader.h"

#include "pipeline/input/logs/Prefixes.h"
#include "pipeline/input/logs/Rejoin.h"
#include "pipeline/input/logs/Unwrap.h"

namespace trireduce::logs {
namespace {

/// Prefixes and wrapping are learned from this much at a time.
constexpr size_t batchLines = 16384, batchBytes = 8 << 20;
/// The end of a batch waits for the next, which may be the first to show its
/// prefix: an assertion comes before the IR that teaches it.
constexpr size_t heldLines = 64, heldBytes = 1 << 20;

} // namespace

Error readLog(const ByteSource &text,
              llvm::function_ref<Error(const Line &)> onLine) {
  Unwrapper unwrapper;
  Prefixes prefixes;
  std::vector<Line> batch;
  size_t bytes = 0, number = 0;
  std::optional<ErrorReport> refusal;

  auto flush = [&](size_t mayHold) {
    rejoinWrapped(batch);
    prefixes.mark(batch);
    auto held = batch.end();
    for (bytes = 0; held != batch.begin() && mayHold > 0 &&
                    bytes + held[-1].whole.size() < heldBytes;
         --mayHold)
      bytes += (--held)->whole.size();
    for (auto line = batch.begin(); line != held && !refusal; ++line)
      if (Error error = onLine(*line))
        refusal = takeReport(std::move(error));
    batch.erase(batch.begin(), held);
  };
  auto add = [&](StringRef line) {
    batch.push_back({line.str(), number});
    bytes += line.size();
    if (batch.size() >= batchLines || bytes >= batchBytes)
      flush(heldLines);
  };
  auto status = [&] { return refusal ? refusal->toError() : Error::success(); };

  if (Error error = splitLines(text, [&](StringRef line, size_t at) {
        number = at;
        unwrapper.add(line, add);
        return status();
      }))
    return error;
  unwrapper.finish(add);
  flush(0);
  return status();
}

} // namespace trireduce::logs
