#include "pipeline/backends/Records.h"

#include "pipeline/worker/Protocol.h"
#include "support/Strings.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Returns whether every failure of a pipeline has this line, whatever its
/// cause.
bool isBoilerplate(StringRef line) {
  return line.contains("Failures have been detected while processing") ||
         line.contains("Pipeline failed while executing") ||
         line.contains("A signal was caught while processing");
}

uint64_t takeNumber(StringRef &fields, unsigned radix) {
  uint64_t number = 0;
  fields.consumeInteger(radix, number);
  fields.consume_front(" ");
  return number;
}

class OutcomeReader {
public:
  void readLine(StringRef line) {
    auto [message, record] = line.split(protocol::recordMark);
    // A breakpoint can write its record in the middle of a message.
    if (!unfinished.empty() || interrupts(record)) {
      unfinished += message;
      if (!interrupts(record) && !unfinished.empty())
        readMessage(std::exchange(unfinished, {}));
    } else if (!message.empty()) {
      readMessage(message);
    }
    if (!record.empty())
      readRecord(record);
  }

  Outcome finish() {
    std::vector<StringRef> first =
        errorsIn(StringRef(outcome.messages).substr(outcome.lastPassOffset));
    outcome.leftInvalidIr =
        !first.empty() && llvm::is_contained(errorsIn(verifyAgain), first[0]);
    if (!openRewrites.empty())
      outcome.runningRewrite = openRewrites.back();
    // A crash after the passes, as in freeing the IR, is the last one's doing.
    if (outcome.passes.empty() && !lastPass.empty())
      outcome.passes.push_back(lastPass);
    return std::move(outcome);
  }

  bool failedInOrder() const { return verifying; }

private:
  bool interrupts(StringRef record) const {
    return signals == 0 &&
           (record.starts_with("line ") || record.starts_with("frame ") ||
            record.starts_with("origin ") || record == "diagnostic");
  }

  void readMessage(StringRef line) {
    // A diagnostic's source line and its caret are indented.
    skipping = isBoilerplate(line) ||
               (skipping && (line.starts_with(" ") || line.starts_with("^") ||
                             line.starts_with("module") ||
                             line.starts_with("\"builtin.module\"")));
    if (skipping || outcome.signal != 0)
      return;
    if (outcome.wasWatched && !verifying && !errorsIn(line).empty() &&
        !std::exchange(sawError, true) && !openRewrites.empty())
      outcome.runningRewrite = openRewrites.back();
    std::string &text = verifying ? verifyAgain : outcome.messages;
    text += replaceAll(replaceAll(line, "/proc/self/fd/0", "<input>"),
                       "<stdin>", "<input>");
    text += '\n';
  }

  void readRecord(StringRef record) {
    auto [name, fields] = record.split(' ');
    if (verifying)
      return;
    if (name == "signal") {
      ++signals;
      if (signals > 1)
        return;
      outcome.signal = static_cast<int>(takeNumber(fields, 10));
      outcome.faultAddress = takeNumber(fields, 16);
      outcome.stackOverflow = takeNumber(fields, 10) != 0;
    } else if (name == "frame" && signals == 1) {
      uint64_t address = takeNumber(fields, 16);
      outcome.frames.push_back({fields.str(), address});
    } else if (signals > 0) {
      return;
    } else if (name == "probe") {
      outcome.wasProbed = true;
      outcome.diagnosticFrames.clear();
      outcome.statements.clear();
      diagnostics = 0;
    } else if (name == "diagnostic") {
      stack = ++diagnostics == 1 ? &outcome.diagnosticFrames : nullptr;
    } else if (name == "origin") {
      outcome.originRewrite = takeNumber(fields, 10);
      stack = &outcome.originFrames;
    } else if (name == "frame" && stack) {
      uint64_t address = takeNumber(fields, 16);
      stack->push_back({fields.str(), address});
    } else if (name == "watch") {
      outcome.wasWatched = true;
    } else if (name == "rewrite") {
      openRewrites.push_back(outcome.rewrites = takeNumber(fields, 10));
    } else if (name == "rewritten" && !openRewrites.empty()) {
      openRewrites.pop_back();
    } else if (name == "line") {
      (outcome.wasProbed
           ? outcome.statements
           : outcome.coverage[outcome.passes.empty() ? ""
                                                     : outcome.passes.front()])
          .push_back(takeNumber(fields, 16));
    } else if (name == "start") {
      outcome.started = true;
    } else if (name == "enter") {
      if (outcome.passes.empty())
        outcome.lastPassOffset = outcome.messages.size();
      outcome.passes.push_back(fields.str());
    } else if (name == "leave" && !outcome.passes.empty()) {
      lastPass = std::move(outcome.passes.back());
      outcome.passes.pop_back();
    } else if (name == "stage") {
      outcome.stage = fields;
    } else if (name == "exception") {
      outcome.exception = fields;
    } else if (name == "verify") {
      verifying = true;
    }
  }

  Outcome outcome;
  std::string verifyAgain, lastPass, unfinished;
  unsigned signals = 0, diagnostics = 0;
  /// The stack that `frame` records belong to, until there is a signal.
  std::vector<Frame> *stack = nullptr;
  /// The rewrites that have begun and not ended, the innermost last.
  std::vector<size_t> openRewrites;
  bool verifying = false, skipping = false, sawError = false;
};

} // namespace

Outcome readOutcome(StringRef errors, Outcome::End end, int signal) {
  OutcomeReader reader;
  for (StringRef line : linesOf(errors))
    reader.readLine(line);
  Outcome outcome = reader.finish();
  if (end == Outcome::End::Cancelled || end == Outcome::End::Passed) {
    outcome.end = end;
  } else if (reader.failedInOrder()) {
    // Whatever the second look at the broken IR did is not the failure.
    outcome.end = Outcome::End::Failed;
  } else if (outcome.signal != 0) {
    outcome.end = Outcome::End::Died;
  } else {
    outcome.end = end;
    outcome.signal = end == Outcome::End::Died ? signal : 0;
  }
  return outcome;
}

Outcome::End endAt(Stop limit) {
  switch (limit) {
  case Stop::Time:
    return Outcome::End::TimedOut;
  case Stop::Memory:
    return Outcome::End::OutOfMemory;
  case Stop::Cancelled:
    return Outcome::End::Cancelled;
  case Stop::Done:
    break;
  }
  return Outcome::End::Died;
}

std::vector<StringRef> errorsIn(StringRef messages) {
  constexpr StringRef mark = "error: ";
  std::vector<StringRef> errors;
  for (StringRef line : linesOf(messages)) {
    // An indented line echoes the source, which may say anything.
    size_t at = line.starts_with(" ") ? StringRef::npos : line.find(mark);
    if (at == 0 || (at != StringRef::npos && line[at - 1] == ' '))
      errors.push_back(line.substr(at + mark.size()).trim());
  }
  return errors;
}

} // namespace trireduce
