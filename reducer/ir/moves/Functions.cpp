/// Moves on the signatures of functions, and on calls.

#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

std::vector<OpId> functionsIn(const Module &module) {
  std::vector<OpId> functions = module.walk();
  std::erase_if(functions, [&](OpId op) { return !isFunction(module[op]); });
  return functions;
}

Edit mergeInput(OpId function, ArrayRef<ValueId> inputs, size_t from,
                size_t into) {
  return
      [function, from, old = inputs[from], kept = inputs[into]](Draft &draft) {
        draft.module.replaceUses(old, kept);
        draft.eraseInput(function, from);
      };
}

/// Returns an edit that erases a memory attribution of a gpu.func. The entry
/// block has the function's arguments, then the workgroup buffers, then the
/// private buffers.
Edit eraseBuffer(OpId function, ValueId buffer) {
  return [=](Draft &draft) {
    Module &module = draft.module;
    const auto &arguments = module[module.entryOf(function)].arguments;
    int64_t index = llvm::find(arguments, buffer) - arguments.begin() -
                    std::ssize(inputsOf(module, function));
    int64_t shared =
        leadingNumber(module[function].get("workgroup_attributions"))
            .value_or(0);
    if (index < shared)
      module[function].set("workgroup_attributions",
                           std::to_string(shared - 1) + " : i64");
    draft.eraseBlockArgument(buffer);
  };
}

} // namespace

Edits dropArguments(const MoveInput &input) {
  const Module &module = input.module;
  Symbols symbols(module);
  Edits edits;
  for (OpId function : functionsIn(module)) {
    ArrayRef<ValueId> inputs = inputsOf(module, function);
    // An argument that is only passed on to a recursive call, in the same
    // position, counts as unused.
    auto isUnused = [&](size_t index) {
      return llvm::all_of(module.users(inputs[index]), [&](OpId user) {
        const Op &call = module[user];
        return llvm::is_contained(symbols.namedBy(call), function) &&
               llvm::count(call.operands, inputs[index]) == 1 &&
               llvm::find(call.operands, inputs[index]) ==
                   call.operands.begin() + callArguments(call).begin + index;
      });
    };
    if (BlockId entry = module.entryOf(function))
      for (ValueId buffer : llvm::reverse(
               ArrayRef(module[entry].arguments).drop_front(inputs.size())))
        if (!module.isUsed(buffer))
          edits.batched.push_back(eraseBuffer(function, buffer));
    for (size_t index = signatureOf(module[function]).inputs.size();
         index-- > 0;)
      if (!module.entryOf(function) ||
          (index < inputs.size() && isUnused(index)))
        edits.batched.emplace_back([function, index](Draft &draft) {
          draft.eraseInput(function, index);
        });
  }
  return edits;
}

Edits mergeArguments(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId function : functionsIn(module)) {
    ArrayRef<ValueId> inputs = inputsOf(module, function);
    std::unordered_map<Text, SmallVector<size_t, 3>, Text::Hash> firstOfType;
    for (auto [later, value] : llvm::enumerate(inputs)) {
      SmallVector<size_t, 3> &first = firstOfType[module.typeOf(value)];
      for (size_t earlier : first) {
        (earlier == first[0] ? edits.batched : edits.alone)
            .push_back(mergeInput(function, inputs, later, earlier));
        // Also try keeping the later argument, whose attributes may matter.
        if (module[function].has("arg_attrs"))
          edits.alone.push_back(mergeInput(function, inputs, earlier, later));
      }
      if (first.size() < 3)
        first.push_back(later);
    }
  }
  return edits;
}

Edits dropResults(const MoveInput &input) {
  Edits edits;
  for (OpId function : functionsIn(input.module))
    for (size_t index = signatureOf(input.module[function]).results.size();
         index-- > 0;)
      edits.batched.emplace_back([function, index](Draft &draft) {
        draft.eraseFunctionResult(function, index);
      });
  return edits;
}

Edits returnValues(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId function : functionsIn(module))
    for (OpId exit : returnsOf(module, function))
      for (OpId op = module[exit].previous; op; op = module[op].previous) {
        SmallVector<ValueId> orphans;
        for (ValueId operand : module[op].operands)
          if (module[operand].op && module.users(operand).size() == 1 &&
              !llvm::is_contained(orphans, operand))
            orphans.push_back(operand);
        if (!orphans.empty())
          edits.alone.emplace_back([=](Draft &draft) {
            draft.module.erase(op);
            for (ValueId orphan : orphans)
              draft.addFunctionResult(function, exit, orphan);
          });
      }
  return edits;
}

Edits inlineCalls(const MoveInput &input) {
  const Module &module = input.module;
  Symbols symbols(module);
  Edits edits;
  for (OpId callee : functionsIn(module)) {
    std::vector<OpId> calls = symbols.callsOf(module, callee);
    if (module[callee].regions[0].size() != 1 || calls.size() != 1 ||
        symbols.usersOf(module, callee).size() != 1)
      continue;
    OpId call = calls[0];
    edits.batched.push_back(whileAlive(call, [call, callee](Draft &draft) {
      Module &module = draft.module;
      if (module.contains(callee, call))
        return;
      BlockId body = module.entryOf(callee);
      size_t first = callArguments(module[call]).begin;
      for (auto [index, input] : llvm::enumerate(inputsOf(module, callee)))
        module.replaceUses(input, module[call].operands[first + index]);
      for (auto [result, returned] :
           llvm::zip(module[call].results, module[module[body].last].operands))
        module.replaceUses(result, returned);
      draft.inlineBlock(body, call);
      module.erase(call);
      module.erase(callee);
    }));
  }
  return edits;
}

} // namespace trireduce::moves
