#ifndef TRI_REDUCE_PIPELINE_IR_PARSER_H
#define TRI_REDUCE_PIPELINE_IR_PARSER_H

#include "pipeline/ir/Module.h"
#include "support/Error.h"

namespace trireduce::ir {

/// Parses the generic form as a compiler prints it, with one top-level op and
/// each alias on a line of its own. Aliases are expanded, so that the text of a
/// type describes it completely.
Expected<Module> parse(StringRef text);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_PARSER_H
