/// The built-in back end: upstream MLIR, with all its dialects and passes.

#include "pipeline/worker/MlirWorker.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  return trireduce::serveMlir(argc, argv, registry);
}
