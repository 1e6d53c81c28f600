#ifndef TRI_REDUCE_REDUCER_IR_TRANSLATOR_H
#define TRI_REDUCE_REDUCER_IR_TRANSLATOR_H

#include "pipeline/Compiler.h"
#include "pipeline/ir/Module.h"

namespace trireduce {

/// Has the compiler turn IR from one form into another. IR that it cannot read,
/// transform or print is a `Rejection`.
class Translator {
public:
  /// `limits` is asked before each run.
  Translator(Compiler &compiler, CompileSettings settings,
             std::function<Limits()> limits)
      : compiler(compiler), settings(std::move(settings)),
        limits(std::move(limits)) {}

  /// Returns `ir`, which may be in any form, as a module that moves can edit.
  Expected<ir::Module> read(StringRef ir);
  /// Returns `ir` in custom form. It is never cancelled, since results go
  /// through it.
  Expected<std::string> write(StringRef ir);
  /// Does the same for a trial. Several threads may call it at once.
  Expected<std::string> write(StringRef ir, const Limits &within);
  /// From now on, `write` passes its text through `respell`.
  void setSpelling(std::function<std::string(std::string)> respell) {
    spelling = std::move(respell);
  }

  /// Returns `module` after `passes`.
  Expected<ir::Module> compile(const ir::Module &module, ArrayRef<Pass> passes);

private:
  Expected<std::string> print(const Job &job, const Limits &within);
  Expected<ir::Module> printAndParse(const Job &job, const Limits &within);

  Compiler &compiler;
  const CompileSettings settings;
  const std::function<Limits()> limits;
  std::function<std::string(std::string)> spelling = std::identity();
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_TRANSLATOR_H
