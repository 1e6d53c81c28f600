#ifndef TRI_REDUCE_PIPELINE_REPRODUCER_H
#define TRI_REDUCE_PIPELINE_REPRODUCER_H

#include "pipeline/Pipeline.h"

#include <map>

namespace trireduce {

/// The variable that can point an interpreter at another Triton than its own.
constexpr const char *searchPathVariable = "PYTHONPATH";

/// All that decides a compilation, besides its IR and its passes.
struct CompileSettings {
  /// Returns these settings with each part that `chosen` has in its place.
  /// Options and variables are replaced one by one, by their names.
  CompileSettings overriddenBy(const CompileSettings &chosen) const;
  /// Returns these settings for another interpreter or machine. A captured
  /// search path would put the captured Triton in place of that one's own.
  CompileSettings withoutSearchPath() const;
  bool operator==(const CompileSettings &) const = default;

  /// What Triton's own stages compile for: "hip:gfx942" or "cuda:90". It is
  /// empty if it is not known.
  std::string target;
  /// Options of those stages, such as "num_warps=8".
  std::vector<std::string> options;
  /// Variables that the compiler's process has on top of our own environment.
  std::map<std::string, std::string> environment;
  /// The IR is known to be as the front end left it. Gluon's has layouts from
  /// the start, so its text does not always tell.
  bool startsFromFrontEnd = false;
  /// The file of a reproducer has the target and the plain options, in a
  /// comment.
  bool isRecorded = false;
};

/// Returns whether "NAME=VALUE" has a value that names no file and no program.
bool isPlainSetting(StringRef setting);

/// IR, the passes to run on it, and the settings to run them under.
struct Reproducer {
  /// Splits the text of a reproducer file. The IR keeps its line numbers. The
  /// pipeline is empty if the text has none.
  static Expected<Reproducer> parse(StringRef text);

  /// Returns the file that `mlir-opt --run-reproducer` takes, or the IR if
  /// there are no passes. It has the settings only if they are to be recorded.
  std::string str() const;

  Reproducer withIr(std::string other) const {
    return {std::move(other), pipeline, settings};
  }
  Reproducer withPipeline(Pipeline other) const {
    return {ir, std::move(other), settings};
  }

  /// Returns whether its IR or a pass is Triton's. A reduction may leave only
  /// the pass.
  bool needsTriton() const;

  /// Text in any form with no `mlir_reproducer` block, or bytecode.
  std::string ir;
  Pipeline pipeline;
  CompileSettings settings;
};

bool isBytecode(StringRef ir);

/// Returns whether a text that starts with `head` starts like IR.
bool startsLikeIr(StringRef head);

/// Returns whether `ir`, as text or bytecode, uses one of Triton's dialects.
bool isTritonIr(StringRef ir);

/// Returns whether `ir` is the text of Triton functions with no layouts yet.
inline bool isTtir(StringRef ir) {
  return ir.contains("tt.func") && !ir.contains("ttg.num-warps");
}

/// Returns "hip:gfx942" or "cuda:90", from the module's attributes or the
/// passes' options. It is empty if neither names a target.
std::string targetOf(StringRef ir, const Pipeline &pipeline);

/// Returns whether `ir` may carry source locations.
bool hasLocations(StringRef ir);
std::string withoutLocations(StringRef text);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_REPRODUCER_H
