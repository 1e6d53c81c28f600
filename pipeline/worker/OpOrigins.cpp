#include "pipeline/worker/OpOrigins.h"

#include "pipeline/worker/Protocol.h"

#include <cstddef>
#include <sys/mman.h>

using trireduce::runtime::OpOrigin;

namespace {

/// The origins form a ring, whose pages cost nothing until they are used.
constexpr size_t capacity = 1 << 17;
OpOrigin *ring = nullptr;
size_t count = 0;
unsigned runningRewrite = 0;

} // namespace

OpOrigin *trireduce::runtime::addOrigin(uintptr_t op) {
  if (!ring) {
    void *memory =
        mmap(nullptr, capacity * sizeof(OpOrigin), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
      return nullptr;
    ring = static_cast<OpOrigin *>(memory);
  }
  OpOrigin &origin = ring[count++ % capacity];
  origin.op = op;
  origin.rewrite = runningRewrite;
  return &origin;
}

const OpOrigin *trireduce::runtime::findOrigin(uintptr_t op) {
  // An op that was erased may have had the same address, so the latest counts.
  for (size_t age = 1; age <= count && age <= capacity; ++age)
    if (const OpOrigin &origin = ring[(count - age) % capacity];
        origin.op == op)
      return &origin;
  return nullptr;
}

void triReduceSetRewrite(unsigned number) { runningRewrite = number; }
