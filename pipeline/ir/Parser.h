#ifndef TRI_REDUCE_PIPELINE_IR_PARSER_H
#define TRI_REDUCE_PIPELINE_IR_PARSER_H

#include "pipeline/ir/Module.h"
#include "support/Error.h"

namespace trireduce::ir {

/// Reads generic form as a compiler prints it: one top op, and each alias on a
/// line of its own. Aliases are expanded, so that a type's text is all there is
/// to know of it.
Expected<Module> parse(StringRef text);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_PARSER_H
