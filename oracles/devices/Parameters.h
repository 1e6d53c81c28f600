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

/// Returns the bits with which a number is passed.
uint64_t patternOf(const Argument &number, StringRef type);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_PARAMETERS_H
