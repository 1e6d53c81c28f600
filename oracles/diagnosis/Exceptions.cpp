#include "oracles/diagnosis/Exceptions.h"

namespace trireduce::diagnosis {
namespace {

std::optional<Evidence> byMessage(const Raised &raised) {
  std::string text = raised.describe();
  std::optional<Evidence> evidence =
      raised.inKernel ? std::nullopt : evidenceIn("", text);
  if (!evidence)
    return std::nullopt;
  Problem &problem = evidence->problem;
  // The frames say more than people's words for a hang do.
  if (evidence->weight == Weight::Hearsay &&
      problem.stage != Stage::WrongResult)
    return std::nullopt;
  if (evidence->weight == Weight::Hearsay)
    evidence->weight = Weight::Likely;
  if (evidence->weight == Weight::Vague && problem.failure &&
      raised.stage != Stage::None)
    problem.stage = raised.stage;
  // Where the test stood tells what hung.
  if (problem.rule == "test" && raised.stage != Stage::None)
    problem.stage = raised.stage;
  if (!problem.failure)
    problem.cause = raised.message.empty() || problem.rule == "exception"
                        ? text
                        : raised.message;
  return evidence;
}

std::optional<Evidence> byFrames(const Raised &raised) {
  Evidence evidence{{.stage = raised.inKernel ? Stage::Frontend : raised.stage,
                     .cause = raised.describe(),
                     .key = raised.message,
                     .rule = "exception"},
                    raised.inKernel ? Weight::Certain : Weight::Likely};
  Problem &problem = evidence.problem;
  if (problem.stage == Stage::None &&
      isComparison(raised.type, raised.source + raised.message)) {
    problem.stage = Stage::WrongResult;
    problem.key = "=";
    problem.rule = "wrong-result";
  } else if (problem.stage == Stage::None) {
    if (!raised.hasFrames && !countsWithoutFrames(raised.type))
      return std::nullopt;
    // An exception from outside Triton proves little.
    problem.stage = Stage::Environment;
    problem.rule = "other";
    evidence.weight = Weight::Vague;
  }
  if (followsItsReason(raised.type))
    evidence.weight = Weight::Vague;
  return evidence;
}

} // namespace

std::optional<Evidence> evidenceOf(const Raised &raised) {
  if (raised.ignored)
    return std::nullopt;
  std::optional<Evidence> evidence = byMessage(raised);
  // Such a rule stands in for the frames where there are none.
  bool needsNoRule =
      evidence && evidence->problem.rule == "exception" &&
      (evidence->problem.stage == Stage::Environment ||
       (evidence->weight == Weight::Likely && raised.stage != Stage::None));
  if (std::optional<Evidence> framed =
          !evidence || needsNoRule ? byFrames(raised) : std::nullopt)
    evidence = std::move(framed);
  if (!evidence)
    return std::nullopt;
  Problem &problem = evidence->problem;
  problem.test = printable(raised.test, 300);
  problem.kernel = printable(raised.kernel, 200);
  // The front end counts lines from the `def`, and does not name the file.
  if (!raised.kernelSource.empty()) {
    problem.location = "<" +
                       (raised.kernel.empty() ? "kernel" : problem.kernel) +
                       ">:" + printable(raised.kernelLine, 20);
    problem.source = printable(raised.kernelSource, 300);
  } else if (problem.location.empty()) {
    problem.location = raised.location;
  }
  return evidence;
}

} // namespace trireduce::diagnosis
