#ifndef TRI_REDUCE_MAIN_H
#define TRI_REDUCE_MAIN_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace trireduce {

/// The `main` of a reducer for one MLIR project, as `MlirOptMain` is that of
/// its opt tool. Register the project's passes first. The program then has the
/// command line of tri-reduce, and runs pipelines in-process with these
/// dialects and those passes, on the project's own MLIR.
// NOLINTNEXTLINE(readability-identifier-naming)
int TriReduceMain(int argc, char **argv, mlir::DialectRegistry &registry);

} // namespace trireduce

#endif // TRI_REDUCE_MAIN_H
