#ifndef TRI_REDUCE_SUPPORT_VERSION_H
#define TRI_REDUCE_SUPPORT_VERSION_H

namespace trireduce {

/// The version of tri-reduce, such as "0.1.0".
extern const char *const version;

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_VERSION_H
