#ifndef TRI_REDUCE_CORPUS_GENERATE_BUILDER_H
#define TRI_REDUCE_CORPUS_GENERATE_BUILDER_H

#include "corpus/generate/GeneratedKernel.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <list>

namespace trireduce::generate {

/// A name of the kernel, and its value.
struct Variable {
  Value value;
  /// It decides the choices that are about this variable, so that those do not
  /// depend on which others there are.
  uint64_t seed = 0;
  /// At the end of its block, one that is not is stored or passed on.
  bool isUsed = false;
  /// An open block may assign to it. Until that ends, its range has to hold
  /// whatever any iteration leaves, so half of it is for values that are
  /// assigned, and the other half for what is added to those.
  bool isCarried = false;
  Range assigned;
  int64_t added = 0;
};

/// A suite of statements that has not ended yet.
struct OpenBlock {
  /// A partition is a function that other warps run, beside the kernel's own.
  enum class Kind { Function, NoinlineFunction, Partition, Loop, Then, Else };

  bool isFunction() const { return kind <= Kind::Partition; }
  bool takesOnlyScalars() const {
    return isFunction() && kind != Kind::Function;
  }

  Kind kind = Kind::Function;
  /// The line that opens it. A function's is written when it ends.
  std::string header;
  /// A loop runs at most `trips` times. In each, the expression `ordinal` has
  /// another value below that.
  int64_t trips = 1;
  std::string ordinal;
  /// The `tail` follows all other lines.
  std::vector<std::string> lines, tail;
  std::list<Variable> variables;
  /// For a function, these are all the names that it defines.
  std::set<std::string> names;
  bool isUnrolled = false;
};

/// Writes a kernel, a statement at a time. All text is written for `tl`, which
/// becomes `gl` in Gluon.
class Builder {
public:
  using Filter = llvm::function_ref<bool(const Value &)>;

  Builder(const Recipe &recipe, const CompileSettings &chosen);
  /// Every block has to have ended, but that of the kernel.
  GeneratedKernel finish();

  bool has(Feature trait) const {
    return recipe.traits.contains(trait) && isInLanguage(trait, isGluon);
  }
  /// It makes its choice even if the trait is off, so that the later choices
  /// stay the same when a reduction drops a trait.
  bool sometimes(Feature trait, size_t odds = 2) {
    return random.oneIn(odds) && has(trait);
  }
  bool isFor(StringRef prefix) const {
    return StringRef(recipe.target).starts_with(prefix);
  }
  /// Returns a number such as 90, or 0 for a GPU of AMD's.
  int capability() const;
  bool supports(const Element &element) const;

  const Element &pickElement();
  int64_t pickExtent() { return random.pick(extents); }
  size_t pickRank(size_t least = 1);
  Shape pickShape(size_t rank);
  /// The lowering writes code for each element that a thread holds, so that is
  /// what the time of a compilation grows with.
  int64_t perThread(const Shape &shape) const {
    return sizeOf(shape) / (std::min<int64_t>(warps, 8) * warpSize);
  }
  bool isSmallEnough(const Shape &shape) const {
    return perThread(shape) <= (has(Feature::LargeTiles) ? 16 : 4);
  }
  /// Returns whether the kernel has grown so costly that it gets no more steps.
  bool isFull() const { return cost > (has(Feature::LargeTiles) ? 160 : 80); }

  /// Returns a name that starts with `prefix`, and is new.
  std::string newName(StringRef prefix);
  void emit(std::string line) {
    blocks.back().lines.push_back(std::move(line));
  }
  /// Makes `value`, which is a name that has been assigned, available to later
  /// steps.
  Variable &offer(Value value);
  /// Offers `value`, under a new name unless it is one.
  Value define(Value value);
  /// Assigns `value` to a new name, which is for the current step alone.
  Value name(Value value);
  /// Adds a jit function, unless the kernel has it. Returns its name.
  std::string addHelper(StringRef definition, StringRef jitOptions = "");
  /// Returns the name of a constexpr global with this value.
  std::string addGlobal(StringRef value);

  /// Returns a variable that is in scope, and marks it as used. It favours
  /// those that are not yet, so that values flow through many steps.
  std::optional<Value> find(Filter isSuitable);

  /// Returns the index of the block of the innermost function.
  size_t functionDepth() const;
  /// Returns that of the innermost loop of that function, or 0.
  size_t loopDepth() const;
  /// Returns whether a function around the current block takes only scalars.
  bool isApart() const;
  /// Has `write` add statements before the block at `depth` begins.
  void writeBefore(size_t depth, llvm::function_ref<void()> write);
  /// Returns how often the current block runs in one program, at most.
  int64_t trips() const;
  /// Returns a scalar that differs in each program and each iteration.
  Value slot() const;

  /// Returns the name of a parameter with this value. The JIT may turn it into
  /// a constexpr, so it is no tensor by itself.
  std::string integer(int64_t value);
  /// Returns a pointer to the start of a buffer that is only read.
  Value input(const Element &element, std::optional<Range> contents = {});
  /// Makes room in every input for a pointer that moves by this much. The room
  /// of all moves adds up, so any series of them stays within bounds.
  void reserve(int64_t elements) { inputSize += elements; }
  /// Adds a buffer or a descriptor that no other access uses.
  std::string addArgument(StringRef prefix, GeneratedArgument argument);

  Random random;
  const bool isGluon;
  int64_t warps = 4;
  const int64_t warpSize;
  /// The kernel's own comes first.
  std::vector<OpenBlock> blocks;
  /// The index of the program, which is in scope everywhere.
  Value programId;
  /// The layouts that have been made, with the shape that each was made for.
  std::vector<std::pair<Shape, std::string>> layouts;

private:
  void chooseOptions(const CompileSettings &chosen);

  const Recipe &recipe;
  GeneratedKernel kernel;
  /// A kernel has few, so that its tiles often match.
  Shape extents;
  int64_t inputSize = 1;
  /// The sum of `perThread` over its values.
  int64_t cost = 0;
  std::map<std::string, size_t> nameCounts;
  std::map<std::string, std::string> globals;
  std::vector<std::string> helpers;
  /// Their indices in the arguments.
  std::vector<size_t> inputs;
};

} // namespace trireduce::generate

#endif // TRI_REDUCE_CORPUS_GENERATE_BUILDER_H
