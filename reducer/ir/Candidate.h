#ifndef TRI_REDUCE_REDUCER_IR_CANDIDATE_H
#define TRI_REDUCE_REDUCER_IR_CANDIDATE_H

#include "pipeline/TestCase.h"
#include "reducer/ir/Oddities.h"
#include "reducer/ir/Size.h"

#include <memory>

namespace trireduce {

/// A test case in the form in which the search holds and edits it.
struct Candidate {
  /// Returns one whose IR stays as it is written, so that only its pipeline can
  /// be edited.
  static Candidate opaque(TestCase testCase);
  /// Returns one that moves can edit. `module` is the IR of `testCase`.
  static Candidate editable(ir::Module module, const TestCase &testCase);

  bool isEditable() const { return static_cast<bool>(module.root); }
  /// Returns a candidate of the same origin.
  Candidate with(ir::Module editedModule, Pipeline editedPipeline) const;
  /// Returns what an oracle judges.
  TestCase render() const;

  /// It is empty unless the candidate is editable. It carries the launch as the
  /// attributes of LaunchTags.h.
  ir::Module module;
  Pipeline pipeline;
  /// It supplies the settings, the arrays that the tags refer to, and the IR of
  /// an opaque candidate.
  std::shared_ptr<const TestCase> origin;
  Size size;
  /// Those of the IR that it descends from. It is null if any are allowed.
  std::shared_ptr<const Oddities> oddities;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_CANDIDATE_H
