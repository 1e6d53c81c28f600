#include "oracles/devices/simt/nvidia/Statement.h"

#include "oracles/devices/simt/emulator/Reals.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::simt {

/// The registers of one piece of inline PTX. A name stands for one register at
/// a time, since `Reader` refuses a declaration that hides another.
class PtxScope {
public:
  struct Value {
    Reg bits;
    /// A register that is wider than the value holds its sign.
    bool isSigned = false;
  };

  explicit PtxScope(const InlineAssembly &assembly)
      : emitter(assembly.emitter), assembly(assembly) {}

  Reg read(StringRef text, ScalarType type) {
    if (text.consume_front("!"))
      return integerOp(emitter, IntegerOp::Xor, read(text.trim(), i1), 1);
    if (const Reg *operand = assembly.operandNamed(text))
      return resize(emitter, *operand, type);
    if (auto known = locals.find(text); known != locals.end())
      return resize(emitter, known->second.bits, type, known->second.isSigned);
    if (text == "%laneid" || text == "%tid.x")
      return resize(emitter,
                    text == "%laneid" ? emitter.laneId() : emitter.threadId(),
                    type);
    return literal(text, type);
  }

  bool isPredicate(StringRef text) const {
    const Reg *operand = assembly.operandNamed(text);
    return (operand ? *operand : locals.lookup(text).bits).type == i1 ||
           text.starts_with("!");
  }

  void write(StringRef text, Value value) {
    if (text == "_")
      return;
    Reg *operand = assembly.operandNamed(text);
    if (operand)
      value.bits = resize(emitter, value.bits, operand->type, value.isSigned);
    if (emitter.guard && (operand || locals.contains(text)))
      value.bits = emitter.select(*emitter.guard, value.bits,
                                  read(text, value.bits.type));
    if (operand)
      *operand = value.bits;
    else
      locals[text] = value;
  }

  Emitter &emitter;
  const InlineAssembly &assembly;
  std::optional<Reg> carry;

private:
  Reg literal(StringRef text, ScalarType type) {
    StringRef digits = text;
    bool isNegative = digits.consume_front("-");
    uint64_t bits = 0;
    double number = 0;
    if ((digits.starts_with_insensitive("0f") ||
         digits.starts_with_insensitive("0d")) &&
        !digits.drop_front(2).getAsInteger(16, bits) && !isNegative) {
      ScalarType own = llvm::toLower(digits[1]) == 'f' ? f32 : f64;
      return type.isFloat()
                 ? convertFloat(emitter, emitter.constant(own, bits), type)
                 : emitter.constant(type, bits);
    }
    if (!digits.rtrim('U').getAsInteger(0, bits))
      return emitter.constant(type, isNegative ? -bits : bits);
    if (type.isFloat() && !text.getAsDouble(number, /*AllowInexact=*/true))
      return floatConstant(emitter, type, number);
    refuse("the operand " + text);
  }

  llvm::StringMap<Value> locals;
};

namespace {

/// Splits at the commas that are outside brackets and braces.
SmallVector<StringRef, 8> splitOperands(StringRef text) {
  SmallVector<StringRef, 8> parts;
  size_t start = 0;
  int depth = 0;
  for (auto [at, character] : llvm::enumerate(text)) {
    depth += (character == '[' || character == '{') -
             (character == ']' || character == '}');
    if (character == ',' && depth == 0)
      parts.push_back(text.slice(std::exchange(start, at + 1), at).trim());
  }
  if (StringRef last = text.substr(start).trim(); !last.empty())
    parts.push_back(last);
  return parts;
}

std::pair<StringRef, StringRef> splitWord(StringRef text) {
  StringRef word = text.take_until(
      [](char c) { return llvm::isSpace(c) || c == '{' || c == '['; });
  return {word, text.drop_front(word.size()).ltrim()};
}

class Reader {
public:
  Reader(const InlineAssembly &assembly, const PtxTable &table,
         ArrayRef<Availability> availability)
      : emitter(assembly.emitter), table(table), availability(availability),
        scope(assembly) {}

  void read(StringRef text) {
    std::string code;
    for (StringRef line : llvm::split(text, '\n'))
      (code += line.split("//").first) += ' ';
    for (StringRef statement : llvm::split(code, ';'))
      readStatement(statement);
    emitter.guard.reset();
    if (!skips.empty())
      refuse("a branch out of inline PTX");
  }

private:
  void readStatement(StringRef text) {
    StringRef body = text.ltrim("{} \t\r");
    for (char brace : text.drop_back(body.size()))
      if (brace == '{')
        declared.emplace_back();
      else if (brace == '}' && declared.size() > 1)
        declared.pop_back();
    auto [word, rest] = splitWord(body);
    if (word.consume_back(":")) {
      labels.push_back(word);
      llvm::erase_if(skips,
                     [&](const Skip &skip) { return skip.label == word; });
      return readStatement(rest);
    }
    if (word.empty())
      return;
    if (word.starts_with(".reg"))
      return declare(rest);
    Reg guard = emitter.constant(i1, 1);
    if (word.consume_front("@")) {
      guard = scope.read(word, i1);
      std::tie(word, rest) = splitWord(rest);
    }
    for (const Skip &skip : skips)
      guard = integerOp(emitter, IntegerOp::And, guard, skip.isNotTaken);
    if (word == "bra" || word == "bra.uni")
      return branch(rest.trim(), guard);
    emitter.guard = guard;
    const PtxTable::Match &row = table.find(word);
    try {
      if (!row.decode)
        refuse("");
      checkAvailability(availability, word, emitter.machine);
      SmallVector<StringRef, 8> operands = splitOperands(rest);
      Statement statement(emitter, scope, row.groups, operands);
      row.decode(statement);
      statement.checkAllOperandsUsed();
    } catch (const Refusal &refusal) {
      refuse("the PTX instruction " + word +
             (refusal.what.empty() ? "" : " with ") + refusal.what);
    }
  }

  void declare(StringRef names) {
    for (StringRef name : splitOperands(
             names.starts_with(".") ? splitWord(names).second : names)) {
      for (const auto &outer : declared)
        if (llvm::is_contained(outer, name))
          refuse("a second register named " + name + " in inline PTX");
      declared.back().push_back(name);
    }
  }

  void branch(StringRef label, Reg isTaken) {
    if (!llvm::is_contained(labels, label))
      skips.push_back({label, integerOp(emitter, IntegerOp::Xor, isTaken, 1)});
    else if (emitter.constantOf(isTaken) != 0)
      refuse("a loop in inline PTX");
  }

  struct Skip {
    StringRef label;
    Reg isNotTaken;
  };

  Emitter &emitter;
  const PtxTable &table;
  const ArrayRef<Availability> availability;
  PtxScope scope;
  /// The names of the registers, for each pair of braces that is open.
  SmallVector<SmallVector<StringRef, 4>, 2> declared = {{}};
  SmallVector<StringRef, 2> labels;
  /// The branches whose labels are still to come.
  SmallVector<Skip, 2> skips;
};

} // namespace

bool Statement::has(StringRef modifier) const {
  return llvm::any_of(llvm::split(name[0], '.'), [&](StringRef part) {
    return part.split("::").first == modifier;
  });
}

Space Statement::space() const {
  return has("shared")   ? Space::Shared
         : has("global") ? Space::Global
                         : Space::Generic;
}

SmallVector<StringRef, 8> Statement::elementsOf(size_t index) const {
  if (index >= operands.size())
    refuse("so few operands");
  used |= 1ULL << index;
  if (StringRef text = operands[index]; text.consume_front("{"))
    return splitOperands(text.rtrim('}'));
  return {operands[index]};
}

Regs Statement::readList(size_t index, ScalarType type) const {
  Regs values;
  for (StringRef element : elementsOf(index))
    values.push_back(scope.read(element, type));
  return values;
}

Reg Statement::read(size_t index, ScalarType type) const {
  Regs values = readList(index, type);
  if (values.size() != 1)
    refuse("a list for an operand");
  return values[0];
}

bool Statement::isPredicate(size_t index) const {
  return scope.isPredicate(elementsOf(index)[0]);
}

void Statement::checkAllOperandsUsed() const {
  // A policy for the cache comes last.
  if (std::countr_one(used) + name[0].contains("cache_hint") <
      std::ssize(operands))
    refuse("so many operands");
}

uint64_t Statement::immediate(size_t index) const {
  if (std::optional<uint64_t> known = emitter.constantOf(read(index, i32)))
    return *known;
  refuse("an operand that is no constant");
}

Reg Statement::address(size_t index, Space space) const {
  auto [base, offset] =
      elementsOf(index).front().trim("[] ").split(',').first.split('+');
  ScalarType type = space == Space::Shared ? i32 : i64;
  return integerOp(emitter, IntegerOp::Add, scope.read(base.trim(), type),
                   scope.read(offset.empty() ? "0" : offset.trim(), type));
}

Regs Statement::coordinates(size_t index) const {
  Regs values;
  for (StringRef element : splitOperands(
           elementsOf(index).front().split('{').second.split('}').first))
    values.push_back(scope.read(element, i32));
  return values;
}

void Statement::write(size_t index, ArrayRef<Reg> values, bool isSigned) const {
  SmallVector<StringRef, 8> elements = elementsOf(index);
  if (elements.size() != values.size() || elements[0].contains('|'))
    refuse("this destination");
  for (auto [element, value] : llvm::zip(elements, values))
    scope.write(element, {value, isSigned});
}

std::optional<Reg> &Statement::carry() const { return scope.carry; }

void decodePtx(const InlineAssembly &assembly, const PtxTable &table,
               ArrayRef<Availability> availability) {
  Reader(assembly, table, availability).read(assembly.text);
}

ScalarType ptxType(StringRef name) {
  name.consume_back("x2");
  unsigned bits = 1;
  name.drop_while(llvm::isAlpha).getAsInteger(10, bits);
  return {name.starts_with("bf") ? ScalarType::Kind::BFloat
          : name.starts_with("f") || name.starts_with("t")
              ? ScalarType::Kind::Float
              : ScalarType::Kind::Integer,
          static_cast<uint8_t>(bits)};
}

} // namespace trireduce::simt
