#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_READMODULE_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_READMODULE_H

#include "support/Error.h"

#include <memory>

namespace llvm {
class Instruction;
class LLVMContext;
class Module;
} // namespace llvm

namespace trireduce::simt {

/// In a module that has been read, this takes the place of the "llvm." that
/// starts the name of an intrinsic.
constexpr StringRef intrinsicPrefix = "llvm$";

/// Parses the LLVM IR of any release of Triton, whose LLVM may be older or
/// newer than ours. Intrinsics become plain functions, so that our LLVM neither
/// upgrades nor checks them. Attributes of functions and all metadata are
/// dropped, except for the debug lines of instructions that have an effect.
Expected<std::unique_ptr<llvm::Module>> readModule(StringRef text,
                                                   llvm::LLVMContext &context);

/// Returns the debug line of an instruction of such a module, or 0.
uint32_t debugLineOf(const llvm::Instruction &instruction);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_READMODULE_H
