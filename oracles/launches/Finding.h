#ifndef TRI_REDUCE_ORACLES_LAUNCHES_FINDING_H
#define TRI_REDUCE_ORACLES_LAUNCHES_FINDING_H

#include "oracles/devices/DeviceKind.h"
#include "oracles/failure/Failure.h"
#include "oracles/launches/ResourceLimit.h"
#include "pipeline/input/Compilation.h"
#include "support/Json.h"
#include "support/Table.h"

namespace trireduce {

/// One distinct bug that a program has met.
struct Finding {
  enum class Blame { Kernel, Compiler };

  /// Returns whether the two are the same bug, perhaps in other launches.
  bool isSameAs(const Finding &other) const;
  std::string headline() const;
  std::vector<Row> describe() const;
  json::Value toJson() const;

  Blame blame = Blame::Kernel;
  /// "fault", "race", "launch", or the name of the kind of `failure`.
  std::string kind, kernel;
  /// For a race or a launch, this has only a message and a detail.
  Failure failure;
  /// "FILE:LINE", and the name of a parameter. Each may be empty.
  std::string location, argument;
  /// For an access, the program instance, and its offset in bytes.
  std::vector<int64_t> program;
  std::optional<int64_t> offset;
  /// For a launch, the limit that its kernel exceeds, if that is the mistake.
  std::optional<ResourceLimit> resource;
  /// The tests in which it was met, and how often.
  std::vector<std::string> tests;
  size_t count = 1;
  /// When it was first met, in nanoseconds since 1970.
  int64_t time = 0;
  /// How the kernel of that launch was compiled, if that was seen.
  std::optional<Compilation> compilation;
  std::vector<std::string> notes;

  /// The kernel with its launch, if those could be saved, and the device on
  /// which they fail.
  std::optional<ExtractedReproducer> source;
  DeviceKind device = DeviceKind::Cpu;
  /// The paths of the reduced IR and of the script, once they are written.
  std::string reproducer, script;
  /// The command that replays that IR.
  std::string replay;
};

/// The launches of a kernel that were not checked, for one reason.
struct Unchecked {
  void mapJson(auto &map) {
    map.required("kernel", kernel);
    map.required("reason", reason);
    map.required("launches", count);
    map.required("tests", tests);
  }

  /// Returns a phrase such as "add (3 launches): it is too large".
  std::string str() const;

  std::string kernel, reason;
  uint64_t count = 0;
  std::vector<std::string> tests;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_FINDING_H
