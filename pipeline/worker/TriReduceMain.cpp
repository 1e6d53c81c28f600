/// Other projects compile this and MlirWorker.cpp against their own MLIR, as
/// C++17. Their program hands over to tri-reduce, which starts it again as the
/// worker, so the two need not share a version of LLVM.

#include "pipeline/worker/include/TriReduceMain.h"

#include "pipeline/worker/MlirWorker.h"
#include "pipeline/worker/Protocol.h"

#include "llvm/Support/FileSystem.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#ifndef TRI_REDUCE_PROGRAM
#define TRI_REDUCE_PROGRAM "tri-reduce"
#endif

int trireduce::TriReduceMain(int argc, char **argv,
                             mlir::DialectRegistry &registry) {
  if (argc > 1 && llvm::StringRef(argv[1]) == protocol::serveFlag)
    return serveMlir(argc, argv, registry);
  setenv("TRI_REDUCE_WORKER",
         llvm::sys::fs::getMainExecutable(argv[0], nullptr).c_str(), 1);
  execvp(TRI_REDUCE_PROGRAM, argv);
  perror("cannot start " TRI_REDUCE_PROGRAM "; install it again");
  return 3;
}
