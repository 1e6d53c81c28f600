#ifndef TRI_REDUCE_CORPUS_FUZZ_EXPLAINFINDS_H
#define TRI_REDUCE_CORPUS_FUZZ_EXPLAINFINDS_H

#include "corpus/fuzz/FuzzRun.h"

namespace trireduce {

/// Explains each bucket that `run` has added to and that has no explanation,
/// the gravest first, for as long as there is time.
Error explainFinds(FuzzRun &run);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_EXPLAINFINDS_H
