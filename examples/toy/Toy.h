#ifndef TOY_H
#define TOY_H

#include "mlir/IR/DialectRegistry.h"

namespace toy {

void registerDialect(mlir::DialectRegistry &registry);
void registerPasses();

} // namespace toy

#endif // TOY_H
