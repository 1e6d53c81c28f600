/// The decoders that the rows of Nvidia.cpp name. Each takes the groups of its
/// row's pattern, and has the meaning that the PTX ISA's manual gives.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_ROWS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_ROWS_H

#include "oracles/devices/simt/emulator/Floats.h"
#include "oracles/devices/simt/nvidia/Statement.h"

namespace trireduce::simt::ptx {

// Arithmetic.cpp

/// Returns the mode that a modifier such as "rz" or "rmi" names.
Rounding roundingNamed(StringRef name);
/// Returns the format of a type such as "e4m3", "bf16" or "tf32".
const Format &formatNamed(StringRef name);

void move(const Statement &statement);
void integerArithmetic(const Statement &statement);
void integerUnary(const Statement &statement);
void multiplyIntegers(const Statement &statement);
void addWithCarry(const Statement &statement);
void lookUpLogic(const Statement &statement);
void extractField(const Statement &statement);
void floatArithmetic(const Statement &statement);
/// Calls the function of DeviceLibrary.h that has the mnemonic for its name.
void callInstruction(const Statement &statement);
void compare(const Statement &statement);
void selectByPredicate(const Statement &statement);
void convert(const Statement &statement);
void convertPair(const Statement &statement);

Regs roundedArithmetic(const Call &call);
Regs approximate(const Call &call);
Regs unaryFloat(const Call &call);
Regs extremeWithSign(const Call &call);
Regs convertToInteger(const Call &call);
Regs convertFromInteger(const Call &call);

// Memory.cpp

void loadValues(const Statement &statement);
void storeValues(const Statement &statement);
void atomicOnValues(const Statement &statement);
void copyAsync(const Statement &statement);
Regs loadMatrices(Emitter &emitter, Reg address, size_t count, bool transposes);
void storeMatrices(Emitter &emitter, Reg address, ArrayRef<Reg> values,
                   bool transposes);

// Runtime.cpp

Regs callPrintf(const Call &call);
Regs failAssertion(const Call &call);

// Collectives.cpp

Regs shuffle(const Call &call);
Regs vote(const Call &call);
Regs reduceInWarp(const Call &call);
Regs elect(const Call &call);
/// Checks that the lanes which the mask `members` names are all active.
void synchronizeWarp(Emitter &emitter, Reg members);

// TensorCores.cpp

void multiplyInWarp(const Statement &statement);
void multiplyInWarpGroup(const Statement &statement);

// MemoryBarriers.cpp

/// Returns the mbarrier at an address, and ends the run if there is none.
Ordering::MemoryBarrier &barrierAt(const Issue &issue, uint64_t address,
                                   unsigned thread);
void initializeBarrier(const Statement &statement);
void invalidateBarrier(const Statement &statement);
void arriveAtBarrier(const Statement &statement);
void waitForBarrier(const Statement &statement);
void arriveAfterCopies(Emitter &emitter, Reg address, bool isNoInc);

// TensorCopies.cpp

void replaceInTensorMap(const Statement &statement);
void copyTensorMap(const Statement &statement);
void loadTensor(const Statement &statement);
void storeTensor(const Statement &statement);

} // namespace trireduce::simt::ptx

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_ROWS_H
