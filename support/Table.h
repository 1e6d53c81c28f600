#ifndef TRI_REDUCE_SUPPORT_TABLE_H
#define TRI_REDUCE_SUPPORT_TABLE_H

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace trireduce {

using Row = std::vector<std::string>;

/// Returns a line for each row, with its cells in aligned columns. Control
/// characters in a cell, line breaks included, are escaped.
std::string formatTable(llvm::ArrayRef<Row> rows);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_TABLE_H
