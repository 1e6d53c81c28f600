#include "pipeline/Array.h"

#include "pipeline/Numbers.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr StringRef magic = "\x93NUMPY";

uint64_t itemSize(StringRef descr) {
  uint64_t size = 0;
  descr.drop_front(2).getAsInteger(10, size);
  return size;
}

bool numpyHasFloat(StringRef type) {
  return type == "f16" || type == "f32" || type == "f64";
}

} // namespace

Expected<Array> Array::parse(StringRef file) {
  static const Regex descr = R"('descr': *'([<|=][biufV][1248])')",
                     shape = R"('shape': *\(([\d, L]*)\))",
                     order = R"('fortran_order': *True)";
  if (!file.consume_front(magic) || file.size() < 6)
    return badInput("it is no .npy file. Write it with numpy.save.");
  size_t width = file[0] == 1 ? 2 : 4,
         length = patternAt(file.drop_front(2), width, 0);
  StringRef header = file.substr(2 + width, length);
  Regex::Match type = descr.find(header), extents = shape.find(header);
  if (!type || !extents)
    return badInput("its elements are not little-endian integers, floats or "
                    "booleans. Convert it with astype.");
  Array array{
      type[1].str(),
      {},
      order.matches(header),
      std::make_shared<const std::string>(file.substr(2 + width + length))};
  uint64_t size = itemSize(array.descr);
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(extents[1], parts, ", L");
  for (StringRef part : parts) {
    part.getAsInteger(10, array.shape.emplace_back());
    size = llvm::SaturatingMultiply<uint64_t>(size, array.shape.back());
  }
  if (size != array.bytes().size())
    return badInput("its shape calls for " + Twine(size) +
                    " bytes, but it has " + Twine(array.bytes().size()) +
                    ". Copy the file again.");
  return array;
}

Array Array::of(StringRef type, std::string bytes) {
  unsigned size = bytesOf(type);
  char kind = numpyHasFloat(type)     ? 'f'
              : type == "i1"          ? 'b'
              : type.starts_with("i") ? 'i'
                                      : 'u';
  auto count = static_cast<int64_t>(bytes.size() / size);
  return {(size == 1 ? "|" : "<") + std::string(1, kind) + std::to_string(size),
          {count},
          false,
          std::make_shared<const std::string>(std::move(bytes))};
}

std::string Array::str() const {
  std::string header = "{'descr': '" + descr + "', 'fortran_order': " +
                       (fortranOrder ? "True" : "False") + ", 'shape': (";
  for (int64_t extent : shape)
    header += std::to_string(extent) + ",";
  header += "), }";
  constexpr size_t start = 10, alignment = 64;
  header.resize(llvm::alignTo(start + header.size() + 1, alignment) - start - 1,
                ' ');
  header += '\n';
  return magic.str() +
         std::string{1, 0, static_cast<char>(header.size()),
                     static_cast<char>(header.size() >> 8)} +
         header + *storage;
}

size_t Array::bytesPerElement() const { return itemSize(descr); }

Array Array::cutTo(size_t size) const {
  StringRef kept = bytes().take_front(
      llvm::alignTo(std::max<size_t>(size, 1), bytesPerElement()));
  return {descr,
          {static_cast<int64_t>(kept.size() / bytesPerElement())},
          false,
          std::make_shared<const std::string>(kept)};
}

bool Array::suits(StringRef type) const {
  return itemSize(descr) == bytesOf(type) &&
         (descr[1] == 'f') == numpyHasFloat(type);
}

} // namespace trireduce
