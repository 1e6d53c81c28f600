/// Conditions that a result of IR has to meet besides showing the failure.

#ifndef TRI_REDUCE_REDUCER_IR_GUARDS_H
#define TRI_REDUCE_REDUCER_IR_GUARDS_H

#include "oracles/GuardedOracle.h"
#include "reducer/ir/Translator.h"

namespace trireduce {

/// Turns down a candidate that `oracle` does not find interesting in custom
/// form.
///
/// Trials use generic form, and results are written in custom form. A verifier
/// sometimes accepts an op that its own printer crashes on or misprints. That
/// is too rare to pay for in every search.
GuardedOracle::Guard inCustomFormToo(Oracle &oracle, Translator &translator,
                                     size_t megabytes);

/// Turns down a candidate whose IR does not show `failure` when it is given to
/// `triton.compile`. A shortened pipeline can leave dead ops alive that
/// Triton's own stages remove.
GuardedOracle::Guard underOwnStagesToo(Failure failure, Compiler &compiler,
                                       Limits limits);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_GUARDS_H
