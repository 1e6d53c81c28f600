#ifndef TRI_REDUCE_CORPUS_STORE_ALIASES_H
#define TRI_REDUCE_CORPUS_STORE_ALIASES_H

#include "corpus/store/Event.h"

#include <map>

namespace trireduce {

/// Finds the ids among `events` that are one bug. Returns for each such id the
/// one that names their bucket.
std::map<std::string, std::string> joinAliases(ArrayRef<Event> events);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_ALIASES_H
