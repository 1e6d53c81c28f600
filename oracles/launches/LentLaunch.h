#ifndef TRI_REDUCE_ORACLES_LAUNCHES_LENTLAUNCH_H
#define TRI_REDUCE_ORACLES_LAUNCHES_LENTLAUNCH_H

#include "oracles/launches/ProgramMemory.h"
#include "oracles/run/Compare.h"

namespace trireduce {

/// How the results of a launch differ from the reference's.
struct LentDifference {
  /// A phrase such as "in argument out, element 3 is 1, and should be 2".
  std::string detail;
  /// The parameter that leads to the element, if one does.
  std::string argument;
  bool isInconclusive = false;
};

/// A launch whose storages are in a program's memory.
struct LentLaunch {
  /// It is a `Rejection` unless `request` suits `parameters`.
  static Expected<LentLaunch> of(const ProgramRequest &request,
                                 ArrayRef<Parameter> parameters,
                                 ProgramMemory &memory);

  /// Returns the numbers of the pages in which two runs differ at all.
  Expected<std::vector<int64_t>>
  differingPages(const PlaneContents &one, const PlaneContents &other) const;
  /// Compares `actual` with the reference, as `compareBuffer` does.
  Expected<std::optional<LentDifference>>
  compare(const PlaneContents &reference, ArrayRef<PlaneContents> varied,
          const PlaneContents &actual, bool hasFreeOrder) const;
  /// Returns a launch that holds copies of the inputs, or a `Rejection` if they
  /// are too large. `usesAddresses` keeps tables of pointers valid.
  Expected<Launch> snapshot(bool usesAddresses) const;

  /// Its storages have no bytes.
  Launch launch;
  std::vector<std::string> names;
  ArrayRef<Parameter> parameters;
  ProgramMemory &memory;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_LENTLAUNCH_H
