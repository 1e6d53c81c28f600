/// Values as JSON and as rows, for several commands.

#ifndef TRI_REDUCE_TOOLS_DESCRIBE_H
#define TRI_REDUCE_TOOLS_DESCRIBE_H

#include "oracles/diagnosis/Diagnosis.h"
#include "pipeline/Compiler.h"
#include "pipeline/input/Input.h"
#include "support/Json.h"

namespace trireduce {

/// Null for no failure.
json::Value toJson(const Failure &failure);
json::Value toJson(const Compiler::Info &compiler);

/// Its reproducers, without their text.
json::Value toJson(const Input &input);

/// The rows that say what a problem is, and what to check next.
std::vector<std::vector<std::string>> describeProblem(const Problem &problem);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_DESCRIBE_H
