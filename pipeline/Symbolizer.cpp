#include "pipeline/Symbolizer.h"

#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>
#include <mutex>

namespace trireduce {
namespace {

using llvm::StringRef;
using Elf = llvm::object::ELF64LEFile;

class Library {
public:
  explicit Library(const std::string &path)
      : name(llvm::sys::path::filename(path)) {
    // A library with no readable symbols gets addresses in place of names.
    llvm::consumeError(readSymbols(path));
  }

  /// Notes that the name of `address` will be wanted.
  void request(uint64_t address) {
    if (!names.contains(address))
      pending.push_back(address);
  }

  const std::string &nameOf(uint64_t address) {
    if (!pending.empty())
      resolvePending();
    return names[address];
  }

private:
  llvm::Error readSymbols(const std::string &path) {
    auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (!file)
      return llvm::errorCodeToError(file.getError());
    bytes = std::move(*file);
    auto elf = Elf::create(bytes->getBuffer());
    auto sections = elf ? elf->sections() : elf.takeError();
    if (!sections)
      return sections.takeError();
    for (unsigned kind : {llvm::ELF::SHT_SYMTAB, llvm::ELF::SHT_DYNSYM})
      for (const Elf::Elf_Shdr &section : *sections) {
        if (section.sh_type != kind || !symbols.empty())
          continue;
        if (llvm::Error error =
                elf->getStringTableForSymtab(section).moveInto(strings))
          return error;
        if (llvm::Error error = elf->symbols(&section).moveInto(symbols))
          return error;
      }
    return llvm::Error::success();
  }

  /// One scan for all addresses costs less than sorting the table would.
  void resolvePending() {
    llvm::sort(pending);
    for (const Elf::Elf_Sym &symbol : symbols) {
      if (symbol.getType() != llvm::ELF::STT_FUNC)
        continue;
      uint64_t start = symbol.st_value;
      for (auto at = llvm::lower_bound(pending, start);
           at != pending.end() && *at - start < symbol.st_size; ++at)
        if (!names.contains(*at))
          names[*at] =
              functionName(strings.substr(symbol.st_name).split('\0').first);
    }
    for (uint64_t address : pending)
      names.try_emplace(address, name + "+0x" +
                                     llvm::utohexstr(address,
                                                     /*LowerCase=*/true));
    pending.clear();
  }

  std::string name;
  std::unique_ptr<llvm::MemoryBuffer> bytes;
  Elf::Elf_Sym_Range symbols;
  StringRef strings;
  std::map<uint64_t, std::string> names;
  std::vector<uint64_t> pending;
};

} // namespace

std::string functionName(StringRef symbol) {
  // The compiler's copies of a function end in `.cold` or `.isra.0`.
  std::string mangled = symbol.split('.').first.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return mangled;
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

std::string withoutAnonymousNamespaces(StringRef name) {
  static const Regex anonymous =
      R"((?:\(anonymous namespace\)|\{anonymous\})::)";
  return anonymous.replace(name, "");
}

std::vector<std::string> symbolize(llvm::ArrayRef<Frame> frames) {
  static std::mutex mutex;
  static std::map<std::string, Library> libraries;
  std::scoped_lock lock(mutex);
  for (const Frame &frame : frames)
    libraries.try_emplace(frame.library, frame.library)
        .first->second.request(frame.address);
  std::vector<std::string> names;
  for (const Frame &frame : frames)
    names.push_back(libraries.at(frame.library).nameOf(frame.address));
  return names;
}

} // namespace trireduce
