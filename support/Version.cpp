#include "support/Version.h"

const char *const trireduce::version = TRI_REDUCE_VERSION;
