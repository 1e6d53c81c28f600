#include "oracles/devices/Type.h"

#include "pipeline/Numbers.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::compiler {

std::optional<Type> Type::parse(StringRef text) {
  constexpr int64_t maxElements = 1 << 26;
  static const Regex parts =
      R"(^(tensor<|!ttg\.memdesc<|!tt\.ptr<tensor<|!tt\.tensordesc<(?:tensor<)?)?((?:\d+x)*)((?:!tt\.ptr<)*)(?:[su](i\d+)|(\w+))(?:$|[,>]))";
  if (text.ends_with(".async.token"))
    return Type{.kind = Kind::Token};
  Regex::Match match = parts.find(text);
  if (!match)
    return std::nullopt;
  StringRef head = match[1], pointers = match[3];
  Type type{.kind = head.empty() || head == "tensor<" ? Kind::Tensor
                    : head.contains("memdesc")        ? Kind::Shared
                                                      : Kind::Block,
            .element = match[4].str() + match[5].str()};
  if (bitsOf(type.element) == 0)
    return std::nullopt;
  if (!pointers.empty())
    type.pointee = pointers.count('<') > 1 ? "ptr" : type.element;
  if (!pointers.empty())
    type.element = "ptr";
  for (StringRef rest = match[2]; !rest.empty(); rest = rest.drop_front()) {
    int64_t &extent = type.shape.emplace_back();
    if (rest.consumeInteger(10, extent) || extent < 1 || extent > maxElements ||
        type.count() > maxElements)
      return std::nullopt;
  }
  return type;
}

int64_t Type::count() const {
  int64_t count = 1;
  for (int64_t extent : shape)
    count *= extent;
  return count;
}

int64_t Type::cells() const {
  auto rank = static_cast<int64_t>(shape.size());
  return kind == Kind::Tensor   ? count()
         : kind == Kind::Shared ? 1 + rank
         : kind == Kind::Block  ? 2 + 3 * rank
                                : 1;
}

std::vector<int64_t> stridesOf(ArrayRef<int64_t> shape) {
  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

} // namespace trireduce::compiler
