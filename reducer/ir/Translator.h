#ifndef TRI_REDUCE_REDUCER_IR_TRANSLATOR_H
#define TRI_REDUCE_REDUCER_IR_TRANSLATOR_H

#include "pipeline/Compiler.h"
#include "pipeline/ir/Module.h"

namespace trireduce {

/// Has the compiler turn IR from one form into another.
class Translator {
public:
  /// `limits` is asked before each run.
  Translator(Compiler &compiler, std::function<Limits()> limits)
      : compiler(compiler), limits(std::move(limits)) {}

  /// `ir`, in any form, as a module that moves can edit.
  Expected<ir::Module> read(StringRef ir);
  /// `ir` in custom form. It is never cancelled, since results go through it.
  Expected<std::string> write(StringRef ir);
  /// `module` after `passes`, or nothing if they fail.
  std::optional<ir::Module> compile(const ir::Module &module,
                                    ArrayRef<Pass> passes);

private:
  Expected<std::string> print(const Job &job, const Limits &within);

  Compiler &compiler;
  std::function<Limits()> limits;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_TRANSLATOR_H
