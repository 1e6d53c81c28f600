/// The steps of the generator, and what they share. A step that does not suit
/// the place that it is at adds nothing.

#ifndef TRI_REDUCE_CORPUS_GENERATE_STEPS_STEPS_H
#define TRI_REDUCE_CORPUS_GENERATE_STEPS_STEPS_H

#include "corpus/generate/Builder.h"

namespace trireduce::generate {

#define TRI_REDUCE_STEP(id, ...) void add##id(Builder &b);
#include "corpus/generate/Features.def"

// Operands.cpp. Each takes a variable where it can, and otherwise loads one.

/// Returns a scalar or a tile that is no pointer.
Value anyValue(Builder &b);
/// Returns a tile of at least this rank.
Value anyTile(Builder &b, size_t leastRank = 1);
/// Returns a value of exactly this type, and within `wanted`.
Value operand(Builder &b, const ValueType &type,
              std::optional<Range> wanted = {});
/// Returns a value that Triton broadcasts to this type.
Value broadcastable(Builder &b, const ValueType &type,
                    std::optional<Range> wanted = {});
/// Returns an int32 scalar from 0 to `most`, which has to be at least 1.
Value smallScalar(Builder &b, int64_t most);
/// Returns a condition of the shape and the layout of `type`.
Value condition(Builder &b, const ValueType &type = {});
Value constant(const ValueType &type, int64_t number);
/// Returns the index of each element along `axis`. The other axes have the
/// extent 1.
Value indexAlong(const ValueType &type, size_t axis);

// Layouts.cpp. Outside of Gluon, every layout is empty.

/// Returns the type of a tile, with a random layout.
ValueType tileOf(Builder &b, const Element &element, Shape shape);
std::string blockedLayout(Builder &b, const Shape &shape);
/// Returns the layout of a result of the target's matrix instructions, or "".
std::string matrixLayout(Builder &b, bool hasLargeInstructions);
/// Returns the type that is left of `type` without `axis`.
ValueType withoutAxis(const ValueType &type, size_t axis);
Value inLayout(Value value, const std::string &layout);
/// Gives a known layout to a tile whose layout Gluon has inferred.
Value withKnownLayout(Builder &b, Value value);

// Addresses.cpp

/// Returns offsets from 0 up that differ for each element of `type`.
Value distinctOffsets(Builder &b, const ValueType &type);
/// Returns pointers into an input, of the type that loads from them have.
Value inputPointers(Builder &b, const ValueType &type,
                    std::optional<Range> contents = {});
/// Returns pointers into a new buffer, which differ for each element, program
/// and iteration.
std::string privatePointers(Builder &b, const ValueType &type,
                            Range contents = {});
/// Returns a condition on the index of each element.
Value boundsMask(Builder &b, const ValueType &type);

// Memory.cpp

/// These two return a name that no other step knows.
Value load(Builder &b, const ValueType &type,
           std::optional<Range> contents = {});
Value loadFrom(Builder &b, const Value &pointers);
void store(Builder &b, const Value &value);

// Descriptors.cpp. Each does nothing unless the traits and the type allow it.

std::optional<Value> loadBlock(Builder &b, const ValueType &type,
                               Range contents);
bool storeBlock(Builder &b, const Value &value);

// Carried.cpp

/// Returns a variable that is assigned before the block at `depth`, and that
/// the block may assign to.
Variable &carry(Builder &b, size_t depth, const ValueType &type,
                Range contents = {});
/// Returns the most that one statement in the current block may add to it.
int64_t roomIn(Builder &b, const Variable &carried);
/// Notes that the current block adds a value of this size to it.
void noteAdded(Builder &b, Variable &carried, int64_t magnitude);
/// Makes `value`, which has the same type, a part of what it holds.
void update(Builder &b, Variable &carried, const Value &value);
/// Stores what the current block has left unused, or hands it to the block
/// around it.
void useLeftovers(Builder &b);

} // namespace trireduce::generate

#endif // TRI_REDUCE_CORPUS_GENERATE_STEPS_STEPS_H
