/// The tables that give calls and assembly instructions their meanings.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_TABLES_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_TABLES_H

#include "oracles/devices/simt/emulator/Emitter.h"
#include "support/Regex.h"

namespace trireduce::simt {

/// A table whose rows are found by a pattern that matches a whole name.
template <typename Decoder>
class Table {
public:
  struct Row {
    const char *pattern;
    Decoder *decode;
  };
  struct Match {
    Decoder *decode = nullptr;
    /// The whole name, and then each group of the pattern.
    Regex::Match groups;
  };

  Table(std::initializer_list<Row> list) : rows(list) {
    for (const Row &row : rows)
      regexes.emplace_back(
          anchored.emplace_back(std::string("^(?:") + row.pattern + ")$")
              .c_str());
  }

  /// Returns the first row that matches. Its `decode` is null if none does.
  const Match &find(StringRef name) const {
    auto [entry, isNew] = known.try_emplace(name);
    for (size_t index = 0; isNew && index < rows.size(); ++index) {
      if (!name.starts_with(prefixOf(rows[index].pattern)))
        continue;
      if (Regex::Match groups = regexes[index].find(entry->getKey())) {
        entry->second = {rows[index].decode, std::move(groups)};
        break;
      }
    }
    return entry->second;
  }

  std::vector<const char *> patterns() const {
    std::vector<const char *> all;
    all.reserve(rows.size());
    for (const Row &row : rows)
      all.push_back(row.pattern);
    return all;
  }

private:
  /// Returns text that every match starts with. It spares the compilation of
  /// most patterns. An alternative at the top level has to be in a group.
  static std::string prefixOf(StringRef pattern) {
    std::string prefix;
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern.substr(at).starts_with("\\."))
        ++at;
      else if (StringRef("\\([.").contains(pattern[at]))
        break;
      if (pattern.substr(at + 1).starts_with("?"))
        break;
      prefix += pattern[at];
    }
    return prefix;
  }

  const std::vector<Row> rows;
  std::deque<std::string> anchored;
  std::deque<Regex> regexes;
  mutable llvm::StringMap<Match> known;
};

/// A call of a function that the module only declares.
struct Call {
  /// Returns the registers of an operand.
  ArrayRef<Reg> all(size_t index) const {
    if (index >= operands.size() || operands[index].empty())
      refuse("so few operands");
    return operands[index];
  }
  /// Returns the one register of a scalar operand.
  Reg operator[](size_t index) const {
    if (all(index).size() != 1)
      refuse("an operand that is no scalar");
    return operands[index][0];
  }
  uint64_t immediate(size_t index) const {
    if (std::optional<uint64_t> known = emitter.constantOf((*this)[index]))
      return *known;
    refuse("an operand that is no constant");
  }
  ScalarType resultType() const {
    if (results.empty())
      refuse("no result");
    return results[0];
  }
  /// Applies `function` to each element of the first operands.
  template <size_t count>
  Regs elementwise(auto function) const {
    Regs mapped;
    [&]<size_t... I>(std::index_sequence<I...>) {
      for (size_t index = 0; index < std::min({all(I).size()...}); ++index)
        mapped.push_back(function(all(I)[index]...));
    }(std::make_index_sequence<count>());
    return mapped;
  }

  Emitter &emitter;
  /// The function's name, and then each group of its row's pattern.
  ArrayRef<StringRef> name;
  ArrayRef<ArrayRef<Reg>> operands;
  ArrayRef<ScalarType> results;
};

/// A row returns the bits of the result, in registers of any types.
using CallTable = Table<Regs(const Call &)>;

/// A call of inline assembly.
struct InlineAssembly {
  Emitter &emitter;
  StringRef text;
  /// The value of each `$N`. The outputs come first, and are zero unless an
  /// input is tied to them.
  Regs &operands;
  /// For each operand, the one that it shares a register with, or its own
  /// number.
  ArrayRef<size_t> ties;

  /// Returns the operand that `name` stands for, or null if that is no `$N`.
  Reg *operandNamed(StringRef name) const {
    size_t number = 0;
    if (!name.consume_front("$"))
      return nullptr;
    if (name.getAsInteger(10, number) || number >= operands.size())
      refuse("the operand $" + name);
    return &operands[ties[number]];
  }
};

/// Says that only some GPUs have the functions and instructions whose names
/// contain `part`. Each of `targets` is the start of a name such as
/// "hip:gfx942".
struct Availability {
  StringRef part;
  SmallVector<StringRef, 2> targets;
};

/// Refuses `name` if the first entry that applies to it leaves out the machine.
/// The real compilation would fail on it, in the back end or the assembler.
inline void checkAvailability(ArrayRef<Availability> entries, StringRef name,
                              const Machine &machine) {
  const auto *entry = llvm::find_if(entries, [&](const Availability &one) {
    return name.contains(one.part);
  });
  if (entry != entries.end() &&
      llvm::none_of(entry->targets, [&](StringRef start) {
        return StringRef(machine.target).starts_with(start);
      }))
    refuse("the target " + machine.target + ", which lacks it");
}

/// What is particular to one vendor's GPUs.
struct Vendor {
  const CallTable &intrinsics;
  ArrayRef<Availability> availability;
  /// Sets up the emitter for a module with this text.
  void (*prepare)(Emitter &, StringRef text);
  /// Sets the outputs among the operands.
  void (*decodeAssembly)(const InlineAssembly &);
  /// The patterns of the instructions that it knows.
  std::vector<const char *> instructions;
  /// Whether a misaligned load or store is a fault.
  bool needsAlignment;
  /// Decodes a fence that releases, if that has an effect of its own.
  void (*decodeRelease)(Emitter &) = nullptr;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_TABLES_H
