#ifndef TRI_REDUCE_PIPELINE_WORKER_MLIRWORKER_H
#define TRI_REDUCE_PIPELINE_WORKER_MLIRWORKER_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace trireduce {

/// Loads the plugins that the arguments name, and becomes a fork server whose
/// workers run the registered passes in-process. Returns only on an error.
int serveMlir(int argc, char **argv, mlir::DialectRegistry &registry);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_WORKER_MLIRWORKER_H
