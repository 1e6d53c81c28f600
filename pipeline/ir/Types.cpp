#include "pipeline/ir/Types.h"

#include "pipeline/Syntax.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::ir {
namespace {

/// Returns the position of the first extent in a type that is shaped, or that
/// wraps a shaped type as a block pointer does. Returns `npos` for any other
/// type.
size_t findExtents(StringRef type) {
  for (size_t at = 0; at < type.size();) {
    StringRef name = type.substr(at).ltrim('!').take_while(syntax::isNameChar);
    at = name.end() - type.begin();
    if (!type.substr(at).starts_with("<"))
      break;
    StringRef inside = type.substr(++at);
    bool isBuiltin = name == "tensor" || name == "memref" || name == "vector";
    // Unranked types and scalable vectors are not split into parts.
    if (isBuiltin)
      return inside.take_until([](char c) {
                     return c == ',' || c == '<';
                   }).find_first_of("*[") == StringRef::npos
                 ? at
                 : StringRef::npos;
    StringRef digits = inside.take_while(llvm::isDigit);
    if (!digits.empty() && inside.substr(digits.size()).starts_with("x"))
      return at;
  }
  return StringRef::npos;
}

/// Returns the part of a layout between `<{` and `}>`, or between `<` and `>`.
StringRef parametersOf(StringRef layout) {
  size_t open = layout.find('<');
  if (open == StringRef::npos)
    return layout.substr(layout.size());
  StringRef inside = layout.slice(open + 1, layout.size() - 1);
  return inside.starts_with("{") ? inside.drop_front().drop_back() : inside;
}

} // namespace

TypeParts::TypeParts(StringRef type) {
  size_t start = findExtents(type);
  if (start == StringRef::npos) {
    element = type;
    return;
  }
  head = type.take_front(start);
  StringRef rest = type.drop_front(start);
  for (int64_t extent = 0; !rest.empty(); rest.consume_front("x")) {
    if (rest.consume_front("?"))
      extent = dynamicExtent;
    else if (!llvm::isDigit(rest[0]) || rest.consumeInteger(10, extent))
      break;
    extents.push_back(extent);
  }
  element = rest.substr(0, syntax::findOutside(rest, ",>"));
  rest = rest.drop_front(element.size());
  if (rest.starts_with(", #")) {
    layout = rest.slice(2, syntax::findOutside(rest, ",>", 2));
    rest = rest.drop_front(layout.size() + 2);
  }
  tail = rest;
}

std::string TypeParts::str() const {
  std::string text = head;
  for (int64_t extent : extents)
    text += (extent == dynamicExtent ? "?" : std::to_string(extent)) + "x";
  return text + element + (layout.empty() ? "" : ", " + layout) + tail;
}

StringRef TypeParts::scalar() const {
  StringRef core = element;
  while (core.consume_front("!tt.ptr<") || core.consume_front("complex<"))
    ;
  core = core.take_while(llvm::isAlnum);
  return isIntegerType(core) || isFloatType(core) ? core : "";
}

void TypeParts::setScalar(StringRef to) {
  if (StringRef from = scalar(); !from.empty())
    element = syntax::replaceWord(element, from, to);
}

bool isIntegerType(StringRef type) {
  return type == "index" || (type.consume_front("i") && !type.empty() &&
                             llvm::all_of(type, llvm::isDigit));
}

bool isFloatType(StringRef type) {
  return type == "bf16" || type == "tf32" ||
         (type.size() > 1 && type[0] == 'f' && llvm::isDigit(type[1]) &&
          llvm::all_of(type, llvm::isAlnum));
}

std::optional<std::string> constantOf(StringRef type, bool one) {
  TypeParts parts(type);
  std::string literal = one ? "1" : "0";
  if (parts.element == "i1")
    literal = one ? "true" : "false";
  else if (isFloatType(parts.element))
    literal += ".000000e+00";
  else if (!isIntegerType(parts.element))
    return std::nullopt;
  if (!parts.isShaped())
    return type == "i1" ? literal : literal + " : " + type.str();
  if ((parts.head != "tensor<" && parts.head != "vector<") ||
      llvm::is_contained(parts.extents, dynamicExtent))
    return std::nullopt;
  return "dense<" + literal + "> : " + type.str();
}

std::optional<Signature> Signature::parse(StringRef type) {
  Signature signature;
  if (type.consume_front("!llvm.func<")) {
    size_t open = syntax::findOutside(type, "(");
    signature.isLlvm = true;
    signature.inputs = syntax::elementsOf(type.drop_back().substr(open));
    signature.isVariadic = llvm::is_contained(signature.inputs, "...");
    if (signature.isVariadic)
      signature.inputs.pop_back();
    if (StringRef result = type.substr(0, open).trim(); result != "void")
      signature.results.push_back(result.str());
    return signature;
  }
  if (!type.starts_with("("))
    return std::nullopt;
  size_t end = syntax::skipGroup(type, 0);
  signature.inputs = syntax::elementsOf(type.substr(0, end));
  StringRef results = type.substr(end).ltrim(" ->");
  signature.results = results.starts_with("(") ? syntax::elementsOf(results)
                                               : std::vector{results.str()};
  return signature;
}

std::string Signature::str() const {
  std::vector<std::string> listed = inputs;
  if (isVariadic)
    listed.emplace_back("...");
  std::string given = syntax::withElements("()", listed);
  if (isLlvm)
    return "!llvm.func<" + (results.empty() ? "void" : results[0]) + " " +
           given + ">";
  bool bare = results.size() == 1 && !results[0].starts_with("(");
  return given + " -> " +
         (bare ? results[0] : syntax::withElements("()", results));
}

std::vector<StringRef> layoutsIn(StringRef text) {
  std::vector<StringRef> layouts;
  for (size_t at = text.find("#tt"); at != StringRef::npos;
       at = text.find("#tt", at + 1)) {
    size_t end =
        at + 1 + text.substr(at + 1).take_while(syntax::isNameChar).size();
    if (text.substr(end).starts_with("<"))
      layouts.push_back(text.slice(at, syntax::skipGroup(text, end)));
  }
  return layouts;
}

StringRef layoutParameter(StringRef layout, StringRef name) {
  for (StringRef entry : syntax::splitOutside(parametersOf(layout)))
    if (auto [key, value] = entry.split(" = "); key == name)
      return value;
  return "";
}

std::string withLayoutParameter(StringRef layout, StringRef name,
                                StringRef value) {
  StringRef parameters = parametersOf(layout);
  std::vector<std::string> entries;
  for (StringRef entry : syntax::splitOutside(parameters)) {
    if (entry.split(" = ").first != name)
      entries.push_back(entry.str());
    else if (!value.empty())
      entries.push_back((name + " = " + value).str());
  }
  return std::string(layout.begin(), parameters.begin()) +
         llvm::join(entries, ", ") +
         std::string(parameters.end(), layout.end());
}

std::vector<int64_t> numbersOf(StringRef list) {
  std::vector<int64_t> numbers;
  for (const std::string &element : syntax::elementsOf(list))
    numbers.push_back(leadingNumber(element).value_or(0));
  return numbers;
}

std::string withNumbers(StringRef list, ArrayRef<int64_t> numbers) {
  std::vector<std::string> elements;
  for (int64_t number : numbers)
    elements.push_back(std::to_string(number));
  return syntax::withElements(list, elements);
}

std::optional<int64_t> leadingNumber(StringRef attribute) {
  int64_t number = 0;
  if (attribute.consumeInteger(10, number))
    return std::nullopt;
  return number;
}

} // namespace trireduce::ir
