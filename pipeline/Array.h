#ifndef TRI_REDUCE_PIPELINE_ARRAY_H
#define TRI_REDUCE_PIPELINE_ARRAY_H

#include "support/Error.h"

#include <memory>
#include <vector>

namespace trireduce {

/// The contents of a NumPy `.npy` file. A copy shares the bytes.
struct Array {
  static Expected<Array> parse(StringRef file);
  /// Returns an array of one dimension. A type that NumPy lacks is stored as
  /// unsigned integers.
  static Array of(StringRef type, std::string bytes);
  std::string str() const;

  /// Returns whether its elements can be those of a pointer to `type`.
  bool suits(StringRef type) const;

  StringRef bytes() const { return *storage; }
  /// Returns an array of the same type and shape, which was read from no file.
  Array withBytes(std::string other) const {
    return {descr, shape, fortranOrder,
            std::make_shared<const std::string>(std::move(other))};
  }

  /// Returns an array of one dimension, with the elements among the first
  /// `size` bytes, but at least one.
  Array cutTo(size_t size) const;
  size_t bytesPerElement() const;

  /// NumPy's name for the element type, such as "<f4".
  std::string descr;
  std::vector<int64_t> shape;
  bool fortranOrder = false;
  std::shared_ptr<const std::string> storage;
  /// The file that it was read from, if any.
  std::string path;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_ARRAY_H
