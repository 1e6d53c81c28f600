#ifndef TRI_REDUCE_ORACLES_RUN_COMPARE_H
#define TRI_REDUCE_ORACLES_RUN_COMPARE_H

#include "oracles/devices/Device.h"

namespace trireduce {

/// The bytes that several runs left in one buffer.
struct BufferRuns {
  StringRef type;
  StringRef expected;
  /// The reference's varied runs, of which there is at least one.
  std::vector<StringRef> varied;
  StringRef actual;
  /// As in `KernelActivity`, for the reference.
  bool hasFreeOrder = false;
};

struct WrongElement {
  /// Returns a phrase such as "element 3 is 1, and should be 2".
  std::string str() const;

  int64_t index = 0;
  std::string actual, expected;
  /// How far from the expected value it may be.
  double allowance = 0;
};

struct Difference {
  explicit operator bool() const { return !elements.empty(); }

  /// The first few.
  std::vector<WrongElement> elements;
  /// The buffer depends on an order that a GPU may choose, in a way that the
  /// varied runs cannot bound. It is then neither right nor wrong.
  bool isInconclusive = false;
  /// The buffer of the launch, and the type of the elements.
  size_t buffer = 0;
  std::string type;
};

/// Integers must be equal. A float may be off by its format's tolerance, and by
/// several times what a varied run changed. An integer that a varied run
/// changed has no one right value, and is passed over.
Difference compareBuffer(const BufferRuns &runs);

/// Returns the difference in the first buffer of a kernel that has one.
Difference firstDifference(const Execution &reference, const Outputs &other,
                           ArrayRef<Parameter> parameters);

/// Describes the first word that a program prints wrongly, if there is one.
std::string firstDifference(const Execution &reference, StringRef printed);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_COMPARE_H
