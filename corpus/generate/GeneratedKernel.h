#ifndef TRI_REDUCE_CORPUS_GENERATE_GENERATEDKERNEL_H
#define TRI_REDUCE_CORPUS_GENERATE_GENERATEDKERNEL_H

#include "corpus/generate/Types.h"
#include "pipeline/TestCase.h"

namespace trireduce {

struct Difference;
struct Failure;

/// A parameter of a generated kernel, with its argument.
struct GeneratedArgument {
  enum class Kind { Integer, Buffer, Descriptor };
  /// What the JIT is told not to learn from the argument.
  enum class Hidden { Nothing, Alignment, Everything };

  /// Returns the contents of a buffer at `index`.
  int64_t valueAt(int64_t index) const;

  std::string name;
  Kind kind = Kind::Integer;
  Hidden hidden = Hidden::Nothing;
  /// The integer itself, or the number of elements.
  int64_t number = 0;
  const generate::Element *element = nullptr;
  /// The elements are spread over this range, in a way that `seed` decides.
  generate::Range range;
  int64_t seed = 0;
  /// A descriptor is of a contiguous tensor of `shape`.
  generate::Shape shape, block;
};

/// A Python kernel, with its launch. It is valid, has no undefined behaviour,
/// and has exactly one right result.
struct GeneratedKernel {
  /// `chosen` overrides the compile options that the recipe decides.
  static GeneratedKernel of(const Recipe &recipe,
                            const CompileSettings &chosen = {});

  /// These are in Scripts.cpp. The first returns a script that compiles it,
  /// with the specializations that the JIT would add, and needs no GPU.
  Kernel forCompiling() const;
  Launch launch() const;
  /// Returns a script that launches it on PyTorch's tensors, and fails if the
  /// elements of `difference` are wrong.
  std::string forLaunching(StringRef compilerName, const Failure &failure,
                           const Difference &difference) const;

  bool isGluon = false;
  /// The globals and the helpers, and then the lines of the kernel's body.
  std::string definitions, body;
  std::vector<GeneratedArgument> arguments;
  int64_t programs = 1;
  CompileSettings settings;
};

/// The detail of a wrong result names lines and arguments of the IR, which
/// would mislead the reader of a script.
Failure withoutDetail(Failure failure);

/// Returns how many threads a warp of `target` has.
inline int64_t warpSizeOf(StringRef target) {
  return target.starts_with("hip:gfx9") ? 64 : 32;
}

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_GENERATE_GENERATEDKERNEL_H
