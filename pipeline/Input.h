#ifndef TRI_REDUCE_PIPELINE_INPUT_H
#define TRI_REDUCE_PIPELINE_INPUT_H

#include "pipeline/Launch.h"
#include "pipeline/Reproducer.h"

#include <set>

namespace trireduce {

/// A reproducer as an input holds it, with what the input says about it. Its
/// pipeline is empty if it came with none.
struct ExtractedReproducer {
  bool isWhole() const { return losses.empty(); }
  /// Returns a phrase such as "line 12: 3 passes, 2 times".
  std::string describe() const;

  Reproducer reproducer;
  /// Where it stands: "line 12", or a file's path.
  std::string origin;
  /// What is missing from it. Nothing is ever made up for that.
  std::vector<std::string> losses;
  /// What was done to get it, that its user should know.
  std::vector<std::string> notes;
  size_t copies = 1;
  bool allowsUnregistered = false;
  /// It is a part of a lit test that is written to end in a diagnostic.
  bool expectsError = false;
  /// It is what MLIR writes when a pass fails, or a file that is cut off before
  /// that shows. So there was a failure, even if no text tells which.
  bool tellsOfFailure = false;
  /// It is a dump, which names a pass but not the options that it ran with.
  bool isDump = false;
  /// For IR within a log, the line of the log that each of its lines stood on.
  std::vector<uint32_t> logLines;
  /// It got through its passes, and failed in the stages after them.
  bool failsInCodegen = false;

  /// What is known only of a command that the user ran. No file can set these.
  struct Provenance {
    /// The interpreter whose Triton compiled it, or the tool that would have.
    std::string python, opt;
    /// The user wrote its pipeline on the command line.
    bool isOwnPipeline = false;
    /// The program's source files, which a report may quote.
    std::set<std::string> sourceFiles;
    /// The launch that the program made.
    std::optional<Launch> launch;
    /// If it is set, a result has to stay the front end's IR, and to show its
    /// failure under these passes too, which are all that a GPU would get.
    std::optional<Pipeline> realPipeline;
  } provenance;
};

/// What a file or a folder holds.
struct Input {
  /// Notes why a part of the text was not read.
  void noteLostPart(std::string why) {
    unread.push_back(std::move(why));
    isPartial = true;
  }

  /// The distinct ones, whole before damaged, and then the likeliest to fail.
  std::vector<ExtractedReproducer> reproducers;
  /// How many more there were than are kept.
  size_t omitted = 0;
  /// What it holds that could not be used, and why.
  std::vector<std::string> unread;
  /// Whether a part of it is among those because it is damaged, or lies past a
  /// limit. That part may hold a failure.
  bool isPartial = false;
  /// In a log of dumps, the last that a failure after the passes can start
  /// from.
  std::optional<ExtractedReproducer> beforeLowering;
  /// In a log of dumps, the first of the kernel that was compiled last. It is
  /// empty unless that is TTIR.
  std::string earliestIr;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_H
