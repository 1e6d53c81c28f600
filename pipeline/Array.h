#ifndef TRI_REDUCE_PIPELINE_ARRAY_H
#define TRI_REDUCE_PIPELINE_ARRAY_H

#include "support/Error.h"

#include <vector>

namespace trireduce {

/// The contents of a NumPy `.npy` file.
struct Array {
  static Expected<Array> parse(StringRef file);
  /// Of one dimension. A type that NumPy lacks is stored as unsigned integers.
  static Array of(StringRef type, std::string bytes);
  std::string str() const;

  /// Whether its elements can be those of a pointer to `type`.
  bool suits(StringRef type) const;

  /// NumPy's name for the element type, such as "<f4".
  std::string descr;
  std::vector<int64_t> shape;
  bool fortranOrder = false;
  std::string bytes;
  /// The file that it was read from, if any.
  std::string path;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_ARRAY_H
