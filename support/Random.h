#ifndef TRI_REDUCE_SUPPORT_RANDOM_H
#define TRI_REDUCE_SUPPORT_RANDOM_H

#include <initializer_list>
#include <iterator>
#include <random>

namespace trireduce {

/// A source of random choices. A given seed produces the same choices with
/// every standard library.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  size_t below(size_t bound) { return engine() % bound; }
  bool oneIn(size_t odds) { return below(odds) == 0; }
  template <typename Range>
  auto pick(const Range &range) {
    return *std::next(std::begin(range),
                      static_cast<ptrdiff_t>(below(std::size(range))));
  }
  template <typename T>
  T pick(std::initializer_list<T> list) {
    return pick<std::initializer_list<T>>(list);
  }
  template <typename T>
  void shuffle(std::vector<T> &items) {
    for (size_t count = items.size(); count > 1; --count)
      std::swap(items[count - 1], items[below(count)]);
  }

private:
  std::mt19937_64 engine;
};

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_RANDOM_H
