/// What the readers of `libtriton`'s debug information share.

#ifndef TRI_REDUCE_PIPELINE_PROBE_SOURCETREE_H
#define TRI_REDUCE_PIPELINE_PROBE_SOURCETREE_H

#include "support/Strings.h"

#include <memory>

namespace llvm {
class DWARFContext;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace trireduce {

/// Returns the path of a file within Triton's source tree, or "" if it is from
/// elsewhere. The tree can have been built in any folder.
std::string inSourceTree(StringRef path);

std::unique_ptr<llvm::DWARFContext>
openDwarf(const llvm::object::ObjectFile &object);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_PROBE_SOURCETREE_H
