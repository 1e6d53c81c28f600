#include "Toy.h"
#include "TriReduceMain.h"

#include "mlir/InitAllDialects.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  toy::registerDialect(registry);
  toy::registerPasses();
  return trireduce::TriReduceMain(argc, argv, registry);
}
