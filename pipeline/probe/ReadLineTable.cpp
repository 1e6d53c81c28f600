/// Builds a `LineTable` from the symbols and the DWARF of `libtriton`.

#include "pipeline/probe/LineTable.h"
#include "pipeline/probe/SourceTree.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"

namespace trireduce {
namespace {

using Row = LineTable::Row;
using Program = llvm::DWARFDebugLine::LineTable;

/// These are the two overloads of `mlir::emitError`.
constexpr StringRef errorFunctions[] = {
    "_ZN4mlir9emitErrorENS_8LocationE",
    "_ZN4mlir9emitErrorENS_8LocationERKN4llvm5TwineE"};

class RowCollector {
public:
  void add(const Program &program, StringRef folder) {
    llvm::DenseMap<uint16_t, std::optional<uint16_t>> ownFiles;
    auto ownFile = [&](uint16_t index) {
      auto [entry, isNew] = ownFiles.try_emplace(index);
      if (isNew)
        entry->second = number(program, index, folder);
      return entry->second;
    };
    for (const auto &sequence : program.Sequences) {
      // The linker leaves the functions that it discards at address 0.
      if (sequence.LowPC == 0 || sequence.HighPC > UINT32_MAX)
        continue;
      std::vector<Row> own;
      for (const auto &row : ArrayRef(program.Rows)
                                 .take_front(sequence.LastRowIndex - 1)
                                 .drop_front(sequence.FirstRowIndex))
        if (std::optional<uint16_t> file = ownFile(row.File); file && row.Line)
          append(own, {static_cast<uint32_t>(row.Address.Address), row.Line,
                       *file, row.IsStmt});
      if (own.empty())
        continue;
      llvm::append_range(rows, own);
      append(rows, {static_cast<uint32_t>(sequence.HighPC)});
    }
  }

  std::vector<std::string> files;
  std::vector<Row> rows;

private:
  static void append(std::vector<Row> &list, Row row) {
    if (!list.empty() && list.back().address == row.address) {
      if (row.isStatement || !list.back().isStatement)
        list.back() = row;
    } else if (list.empty() || row.isStatement ||
               list.back().line != row.line || list.back().file != row.file) {
      list.push_back(row);
    }
  }

  std::optional<uint16_t> number(const Program &program, uint16_t index,
                                 StringRef folder) {
    std::string path;
    program.getFileNameByIndex(
        index, folder,
        llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
    auto [known, isNew] = byPath.try_emplace(path);
    if (!isNew)
      return known->second;
    if (std::string name = inSourceTree(path); !name.empty()) {
      known->second = llvm::find(files, name) - files.begin();
      if (known->second == files.size())
        files.push_back(name);
    }
    return known->second;
  }

  llvm::StringMap<std::optional<uint16_t>> byPath;
};

Expected<std::vector<uint32_t>>
findErrorEntries(const llvm::object::ObjectFile &object) {
  std::vector<uint32_t> entries;
  for (const llvm::object::SymbolRef &symbol : object.symbols()) {
    auto name = symbol.getName();
    if (!name)
      return name.takeError();
    if (!llvm::is_contained(errorFunctions, *name))
      continue;
    auto address = symbol.getAddress();
    if (!address)
      return address.takeError();
    if (*address != 0)
      entries.push_back(*address);
  }
  return entries;
}

} // namespace

Expected<LineTable> LineTable::read(StringRef library) {
  auto unreadable = [](Error why) {
    return asRejection(
        missing("it cannot be read: " + toString(std::move(why))));
  };
  auto file = llvm::object::ObjectFile::createObjectFile(library);
  if (!file)
    return unreadable(file.takeError());
  const llvm::object::ObjectFile &object = *file->getBinary();
  LineTable table;
  if (Error error = findErrorEntries(object).moveInto(table.entries))
    return unreadable(std::move(error));
  if (object.symbols().empty())
    return asRejection(missing("it has no symbols"));

  std::unique_ptr<llvm::DWARFContext> dwarf = openDwarf(object);
  RowCollector collector;
  for (const auto &unit : dwarf->compile_units()) {
    StringRef folder =
        unit->getCompilationDir() ? unit->getCompilationDir() : "";
    if (const Program *program = dwarf->getLineTableForUnit(unit.get()))
      collector.add(*program, folder);
    dwarf->clearLineTableForUnit(unit.get());
  }
  if (collector.rows.empty())
    return asRejection(missing("it has no line tables"));
  // Where one function ends and the next begins, the beginning counts.
  llvm::stable_sort(collector.rows, [](const Row &a, const Row &b) {
    return std::pair(a.address, a.line != 0) <
           std::pair(b.address, b.line != 0);
  });
  for (const Row &row : collector.rows) {
    if (!table.rows.empty() && table.rows.back().address == row.address)
      table.rows.pop_back();
    table.rows.push_back(row);
  }
  table.files = std::move(collector.files);
  return table;
}

} // namespace trireduce
