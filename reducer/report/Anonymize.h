#ifndef TRI_REDUCE_REDUCER_REPORT_ANONYMIZE_H
#define TRI_REDUCE_REDUCER_REPORT_ANONYMIZE_H

#include "support/Strings.h"

namespace trireduce {

/// Returns `text` without the folders and names that may tell whose machine it
/// comes from. A user's name can stand anywhere in a path, so an absolute path
/// keeps only its file name, or its place in a known source tree or package.
std::string anonymized(StringRef text);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_ANONYMIZE_H
