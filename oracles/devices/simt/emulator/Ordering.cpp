#include "oracles/devices/simt/emulator/Ordering.h"

namespace trireduce::simt {
namespace {

void join(Ordering::Clocks &target, const Ordering::Clocks &source) {
  target.resize(std::max(target.size(), source.size()));
  for (size_t agent = 0; agent < source.size(); ++agent)
    target[agent] = std::max(target[agent], source[agent]);
}

} // namespace

void Ordering::reset() {
  clocks.assign(warps, Clocks(warps));
  for (unsigned warp = 0; warp < warps; ++warp)
    clocks[warp][warp] = 1;
  waiting = 0;
  tokens.assign(1, {});
  groups.clear();
  barriers.clear();
  memoryBarriers.clear();
}

bool Ordering::isBefore(const Moment &moment, unsigned warp) const {
  const Clocks &seen = clocks[warp];
  if (!moment.isAsync())
    return seen[moment.warp] >= moment.clock;
  const Token &token = tokens[moment.token];
  return seen[moment.warp] >= token.clock ||
         (token.agent < seen.size() && seen[token.agent] >= token.phase);
}

bool Ordering::isBeforeAll(const Moment &moment) const {
  for (unsigned warp = 0; warp < warps; ++warp)
    if (!isBefore(moment, warp))
      return false;
  return true;
}

bool Ordering::isInFlight(const Moment &moment) const {
  return !isBefore(moment, moment.warp);
}

void Ordering::release(Clocks &target, unsigned warp) {
  join(target, clocks[warp]);
  ++clocks[warp][warp];
}

bool Ordering::arrive(unsigned number, unsigned warp, unsigned count,
                      bool waits) {
  Barrier &barrier = barriers[number];
  if (barrier.arrived > 0 && barrier.count != count)
    return false;
  barrier.count = count;
  release(barrier.released, warp);
  barrier.waiting |= uint32_t{waits} << warp;
  waiting |= barrier.waiting;
  if (++barrier.arrived < count)
    return true;
  for (unsigned other = 0; other < warps; ++other)
    if (barrier.waiting >> other & 1)
      join(clocks[other], barrier.released);
  waiting &= ~barrier.waiting;
  barrier = {};
  ++progress;
  return true;
}

Moment Ordering::start(Queue queue, unsigned warp) {
  Groups &own = groupsOf(queue, warp);
  if (own.open == 0) {
    own.open = tokens.size();
    tokens.emplace_back();
    own.pending.emplace_back(own.open, own.closed);
  }
  return {.warp = warp, .token = own.open, .queue = queue};
}

void Ordering::commit(Queue queue, unsigned warp) {
  Groups &own = groupsOf(queue, warp);
  own.open = 0;
  ++own.closed;
}

void Ordering::wait(Queue queue, unsigned warp, size_t left) {
  Groups &own = groupsOf(queue, warp);
  for (; !own.pending.empty() && own.pending.front().second + left < own.closed;
       own.pending.pop_front())
    tokens[own.pending.front().first].clock = clocks[warp][warp];
}

void Ordering::initialize(uint32_t address, int64_t arrivals) {
  auto [entry, isNew] = memoryBarriers.try_emplace(address);
  MemoryBarrier &barrier = entry->second;
  uint32_t agent = isNew ? warps + memoryBarriers.size() - 1 : barrier.agent;
  // Its clock goes on from that of an earlier barrier at the same address.
  Clocks released(agent + 1);
  released[agent] = isNew ? 0 : barrier.released[agent] + 1;
  barrier = {.isValid = true,
             .expected = arrivals,
             .pendingArrivals = arrivals,
             .agent = agent,
             .released = released};
}

Ordering::MemoryBarrier *Ordering::barrierAt(uint32_t address) {
  auto found = memoryBarriers.find(address);
  return found != memoryBarriers.end() && found->second.isValid ? &found->second
                                                                : nullptr;
}

void Ordering::update(MemoryBarrier &barrier, unsigned warp, int64_t bytes,
                      int64_t arrivals) {
  if (arrivals > 0)
    release(barrier.released, warp);
  barrier.pendingBytes += bytes;
  barrier.pendingArrivals -= arrivals;
  if (barrier.pendingArrivals != 0 || barrier.pendingBytes != 0)
    return;
  ++barrier.phase;
  ++barrier.released[barrier.agent];
  barrier.completed = barrier.released;
  barrier.pendingArrivals = barrier.expected;
  ++progress;
}

Moment Ordering::startTrackedBy(const MemoryBarrier &barrier, unsigned warp) {
  tokens.push_back({never, barrier.agent, barrier.released[barrier.agent] + 1});
  return {.warp = warp, .token = static_cast<uint32_t>(tokens.size() - 1)};
}

void Ordering::trackCopies(const MemoryBarrier &barrier, unsigned warp) {
  Groups &own = groupsOf(Queue::Copies, warp);
  own.open = 0;
  for (auto entry = own.pending.rbegin();
       entry != own.pending.rend() && tokens[entry->first].phase == never;
       ++entry)
    tokens[entry->first] = {never, barrier.agent,
                            barrier.released[barrier.agent] + 1};
}

bool Ordering::tryWait(const MemoryBarrier &barrier, unsigned warp,
                       unsigned parity) {
  if (barrier.phase % 2 == parity % 2)
    return false;
  join(clocks[warp], barrier.completed);
  return true;
}

} // namespace trireduce::simt
