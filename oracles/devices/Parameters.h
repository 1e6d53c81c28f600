#ifndef TRI_REDUCE_ORACLES_DEVICES_PARAMETERS_H
#define TRI_REDUCE_ORACLES_DEVICES_PARAMETERS_H

#include "oracles/devices/Type.h"
#include "pipeline/Launch.h"
#include "pipeline/ir/Module.h"

namespace trireduce {

/// A parameter of a kernel.
struct Parameter {
  bool isBuffer() const {
    return type.element == "ptr" || type.kind == compiler::Type::Kind::Block;
  }
  bool isDescriptor() const { return type.kind == compiler::Type::Kind::Block; }
  /// Returns the type of its buffer's elements, or else its own.
  const std::string &elementType() const {
    return type.pointee.empty() ? type.element : type.pointee;
  }

  compiler::Type type;
  /// What the compiler has been promised of a scalar.
  int64_t divisibility = 1;
};

/// Returns a `Rejection` unless `module` has a kernel that can be launched.
Expected<std::vector<Parameter>> parametersOf(const ir::Module &module);

/// Returns a `Rejection` unless each argument suits its parameter.
Error checkLaunch(const Launch &launch, ArrayRef<Parameter> parameters);

/// Returns a seeded argument for the parameter at `index`. An integer is
/// `magnitude`, rounded up to what the compiler has been promised.
Argument seededArgument(const Parameter &parameter, size_t index, uint64_t seed,
                        int64_t magnitude);

/// Returns the shape and then the strides of a descriptor's argument.
std::vector<int64_t> geometryOf(const Argument &descriptor);

/// Returns whether the parameter at `index` is a descriptor that integers for
/// its shape and strides follow, as Triton's front end has it.
bool isFollowedByItsShape(ArrayRef<Parameter> parameters, size_t index);

/// A launch for a kernel whose parameters the passes have changed.
struct AdaptedLaunch {
  /// On GPUs with no TMA, a pass turns a descriptor into a pointer, its shape,
  /// its strides and some flags, the first of which is the padding.
  static AdaptedLaunch of(const Launch &launch, ArrayRef<Parameter> before,
                          ArrayRef<Parameter> after);

  Launch launch;
  /// For each of its arguments, the index of the one that it comes from.
  std::vector<size_t> origins;
};

/// Returns whether `argument` is a number, rather than memory.
bool isNumber(const Argument &argument);

/// Returns the bits with which a number is passed.
uint64_t patternOf(const Argument &number, StringRef type);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_PARAMETERS_H
