#include "support/Table.h"

#include "support/Escape.h"

namespace trireduce {

std::string formatTable(llvm::ArrayRef<Row> rows) {
  std::vector<Row> escaped = rows.vec();
  std::vector<size_t> widths;
  for (Row &row : escaped) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = escapeLine(row[i]);
      if (i + 1 < row.size())
        widths[i] = std::max(widths[i], row[i].size() + 2);
    }
  }
  std::string text;
  for (const Row &row : escaped) {
    for (size_t i = 0; i + 1 < row.size(); ++i)
      text += row[i] + std::string(widths[i] - row[i].size(), ' ');
    text += row.back() + "\n";
  }
  return text;
}

} // namespace trireduce
