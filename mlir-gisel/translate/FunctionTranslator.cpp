//===- FunctionTranslator.cpp - Translates blocks and branches ------------===//

#include "mlir-gisel/translate/InstructionTranslator.h"
#include "mlir-gisel/translate/Symbols.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// Gives a function with arguments, calls and symbols, and no machine state.
class FunctionTranslator final : public InstructionTranslator {
public:
  FunctionTranslator(SymbolTranslator &symbols, llvm::Function &function,
                     FuncOp func)
      : InstructionTranslator(symbols, function, func.getLoc()),
        symbols(symbols), func(func) {}

  LogicalResult run();

protected:
  Value translateCall(llvm::CallInst &call, Type type) override;
  Value translateOpaque(llvm::IntrinsicInst &call, Type type) override;
  MemoryFlags getScope(llvm::Instruction &access) override {
    return getScopeFlag(access);
  }
  Value getAddress(llvm::GlobalValue &global, Type type) override;
  Value getConstant(llvm::Constant *value) override;

private:
  SmallVector<Value> getPassed(llvm::BasicBlock *from, llvm::BasicBlock *to);
  using Case = std::pair<llvm::ConstantInt *, llvm::BasicBlock *>;
  void translateCases(llvm::SwitchInst &instruction, ArrayRef<Case> cases);
  void translateTerminator(llvm::Instruction &instruction);

  SymbolTranslator &symbols;
  FuncOp func;
  DenseMap<llvm::BasicBlock *, Block *> blocks;
  /// A phi itself finds its input by a linear search.
  DenseMap<std::pair<llvm::PHINode *, llvm::BasicBlock *>, llvm::Value *>
      incoming;
  /// Constants go in front of this op, which ends their run in the entry block.
  Operation *endOfConstants = nullptr;
};
} // namespace

MemoryFlags gmir::getScopeFlag(const llvm::Instruction &access) {
  std::optional<llvm::SyncScope::ID> scope =
      llvm::getAtomicSyncScopeID(&access);
  if (!scope)
    return MemoryFlags::none;
  return llvm::StringSwitch<MemoryFlags>(
             access.getContext().getSyncScopeName(*scope).value_or(""))
      .Case("singlethread", MemoryFlags::scope_invocation)
      .Cases({"subgroup", "sub_group", "wavefront"},
             MemoryFlags::scope_subgroup)
      .Cases({"workgroup", "work_group"}, MemoryFlags::scope_workgroup)
      .Cases({"device", "agent"}, MemoryFlags::none)
      .Default(MemoryFlags::scope_system);
}

Value FunctionTranslator::getConstant(llvm::Constant *value) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(endOfConstants);
  Value own = translateConstant(value);
  return values[value] = own;
}

Value FunctionTranslator::getAddress(llvm::GlobalValue &global, Type type) {
  if (auto *alias = dyn_cast<llvm::GlobalAlias>(&global))
    return get(alias->getAliasee());
  if (auto *callee = dyn_cast<llvm::Function>(&global)) {
    hasFailed |= !symbols.getFunction(*callee);
    OperandAttr operands[] = {
        builder.getAttr<OperandAttr>(OperandKind::value, OperandFlags::def),
        builder.getAttr<OperandAttr>(OperandKind::global, OperandFlags::none,
                                     builder.getStringAttr(callee->getName()))};
    return create(Opcode::GlobalValue, type, {},
                  builder.getAttr<InstrAttr>(Traits::pure, Flags::none,
                                             StringAttr(), ArrayRef(operands),
                                             ArrayRef<MemoryAttr>()));
  }
  auto *variable = dyn_cast<llvm::GlobalVariable>(&global);
  if (!variable)
    return refuse("the address of code", type);
  hasFailed |= !symbols.getGlobal(*variable);
  return create(
      Opcode::AddressOf, type, {},
      FlatSymbolRefAttr::get(builder.getContext(), variable->getName()));
}

Value FunctionTranslator::translateCall(llvm::CallInst &call, Type type) {
  if (call.isInlineAsm())
    return refuse("inline assembly");
  auto *callee = dyn_cast<llvm::Function>(
      call.getCalledOperand()->stripPointerCastsAndAliases());
  if (call.getFunctionType()->isVarArg() ||
      (callee && callee->getFunctionType() != call.getFunctionType()))
    return refuse("a call of '" + call.getCalledOperand()->getName() +
                  "' with other arguments than it declares");
  FuncOp target = callee ? symbols.getFunction(*callee)
                         : symbols.declareIndirect(call, builder.getLoc());
  if (!target) {
    hasFailed = true;
    return {};
  }
  SmallVector<Value> arguments = get(call.args());
  if (!callee)
    arguments.insert(arguments.begin(), get(call.getCalledOperand()));
  auto op = CallOp::create(builder, target.getResultTypes(), target.getName(),
                           arguments);
  return type ? op.getResult(0) : Value();
}

Value FunctionTranslator::translateOpaque(llvm::IntrinsicInst &call,
                                          Type type) {
  llvm::Intrinsic::ID id = call.getIntrinsicID();
  if (id == llvm::Intrinsic::memcpy) {
    copyMemory(cast<llvm::MemCpyInst>(call));
    return {};
  }
  StringRef name = id ? llvm::Intrinsic::getBaseName(id)
                      : call.getCalledFunction()->getName();
  if (llvm::any_of(call.args(), [](llvm::Value *argument) {
        return argument->getType()->isMetadataTy() ||
               argument->getType()->isTokenTy();
      }))
    return refuse(name);

  SmallVector<Value> operands = get(call.args());
  Traits traits = call.mayHaveSideEffects()    ? Traits::none
                  : call.doesNotAccessMemory() ? Traits::pure
                                               : Traits::removable;
  bool isPacked = isa_and_present<StructType>(type);
  InstrAttr instr = getPlainInstr(
      builder.getContext(),
      bitEnumSet(traits, Traits::convergent, call.isConvergent()), name,
      isPacked ? getNumMembers(type) : type != nullptr, operands.size());
  if (!type) {
    createOp(Opcode::Intrinsic, {}, operands, instr);
    return {};
  }
  return isPacked
             ? createPacked(Opcode::Intrinsic, type, operands, instr,
                            getFlags(call))
             : create(Opcode::Intrinsic, type, operands, instr, getFlags(call));
}

SmallVector<Value> FunctionTranslator::getPassed(llvm::BasicBlock *from,
                                                 llvm::BasicBlock *to) {
  SmallVector<Value> passed;
  for (llvm::PHINode &phi : to->phis())
    passed.push_back(get(incoming.at({&phi, from})));
  return passed;
}

/// A binary search, so that a long switch nests only a few levels deep.
void FunctionTranslator::translateCases(llvm::SwitchInst &instruction,
                                        ArrayRef<Case> cases) {
  constexpr size_t longestChain = 3;
  llvm::BasicBlock *from = instruction.getParent(),
                   *otherwise = instruction.getDefaultDest();
  if (cases.empty()) {
    BrOp::create(builder, getPassed(from, otherwise), /*fallthrough=*/false,
                 /*origin=*/-1, blocks[otherwise]);
    return;
  }
  size_t half = cases.size() > longestChain ? cases.size() / 2 : 0;
  Value test =
      compare(half ? llvm::CmpInst::ICMP_ULT : llvm::CmpInst::ICMP_EQ,
              builder.getI1Type(),
              {get(instruction.getCondition()), get(cases[half].first)});
  auto getEdge = [&](llvm::BasicBlock *to) {
    return std::pair(blocks[to], getPassed(from, to));
  };
  auto search = [&](ArrayRef<Case> rest) {
    if (rest.empty())
      return getEdge(otherwise);
    OpBuilder::InsertionGuard guard(builder);
    Block *block = builder.createBlock(
        &func.getBody(), std::next(builder.getBlock()->getIterator()));
    translateCases(instruction, rest);
    return std::pair(block, SmallVector<Value>());
  };
  auto [ifFalse, falseArguments] =
      search(cases.drop_front(std::max<size_t>(half, 1)));
  auto [ifTrue, trueArguments] =
      half ? search(cases.take_front(half)) : getEdge(cases.front().second);
  BrCondOp::create(builder, test, trueArguments, falseArguments,
                   /*fallthrough=*/false, Flags::none, /*origin=*/-1, ifTrue,
                   ifFalse);
}

void FunctionTranslator::translateTerminator(llvm::Instruction &instruction) {
  llvm::BasicBlock *from = instruction.getParent();
  if (auto *branch = dyn_cast<llvm::BranchInst>(&instruction)) {
    llvm::BasicBlock *first = branch->getSuccessor(0);
    if (branch->isUnconditional()) {
      BrOp::create(builder, getPassed(from, first), /*fallthrough=*/false,
                   /*origin=*/-1, blocks[first]);
      return;
    }
    llvm::BasicBlock *second = branch->getSuccessor(1);
    Value condition = get(branch->getCondition());
    SmallVector<Value> toFirst = getPassed(from, first);
    BrCondOp::create(builder, condition, toFirst, getPassed(from, second),
                     /*fallthrough=*/false, Flags::none,
                     /*origin=*/-1, blocks[first], blocks[second]);
  } else if (auto *multiway = dyn_cast<llvm::SwitchInst>(&instruction)) {
    SmallVector<Case> cases;
    for (auto own : multiway->cases())
      cases.emplace_back(own.getCaseValue(), own.getCaseSuccessor());
    llvm::sort(cases, [](Case a, Case b) {
      return a.first->getValue().ult(b.first->getValue());
    });
    translateCases(*multiway, cases);
  } else if (isa<llvm::ReturnInst>(instruction)) {
    ReturnOp::create(builder, get(instruction.operands()));
  } else if (isa<llvm::UnreachableInst>(instruction)) {
    TerminatorOp::create(builder, TypeRange(), ValueRange(),
                         ArrayRef<ValueRange>(), builder.getArrayAttr({}),
                         /*origin=*/-1, BlockRange());
  } else {
    refuse(Twine("'") + instruction.getOpcodeName() + "'");
  }
}

/// Gives `own` the name of the variable that debug info says `value` is, or is
/// the address of.
static void nameAsInSource(llvm::Value &value, Value own) {
  if (!value.isUsedByMetadata())
    return;
  SmallVector<llvm::DbgVariableRecord *> records;
  llvm::findDbgUsers(&value, records);
  for (llvm::DbgVariableRecord *record : records) {
    const llvm::DILocalVariable *variable = record->getVariable();
    if (!variable->getName().empty() &&
        (isa<llvm::Argument>(value)
             ? variable->isParameter() && !record->getDebugLoc().getInlinedAt()
             : !record->isDbgValue()))
      return own.setLoc(
          NameLoc::get(StringAttr::get(own.getContext(), variable->getName()),
                       own.getLoc()));
  }
}

LogicalResult FunctionTranslator::run() {
  auto order = llvm::to_vector(
      llvm::ReversePostOrderTraversal<llvm::Function *>(&function));
  blocks[order.front()] = func.addEntryBlock();
  for (auto [argument, own] :
       llvm::zip_equal(function.args(), func.getArguments())) {
    values[&argument] = own;
    nameAsInSource(argument, own);
  }
  for (llvm::BasicBlock *block : llvm::drop_begin(order)) {
    Block *own = blocks[block] = func.addBlock();
    for (llvm::PHINode &phi : block->phis()) {
      if (failed(begin(phi)))
        return failure();
      for (auto [input, from] :
           llvm::zip_equal(phi.incoming_values(), phi.blocks()))
        incoming[{&phi, from}] = input;
      values[&phi] = own->addArgument(getType(phi.getType()), builder.getLoc());
    }
  }

  builder.setInsertionPointToEnd(&func.front());
  endOfConstants = createOp(Opcode::ImplicitDef, builder.getI1Type(), {});
  for (llvm::BasicBlock *block : order) {
    builder.setInsertionPointToEnd(blocks[block]);
    for (llvm::Instruction &instruction :
         llvm::make_range(block->getFirstNonPHIIt(), block->end())) {
      if (failed(begin(instruction)))
        return failure();
      if (instruction.isTerminator())
        translateTerminator(instruction);
      else if (Value result = translate(instruction))
        values[&instruction] = result;
      if (hasFailed)
        return failure();
      if (isa<llvm::AllocaInst>(instruction))
        nameAsInSource(instruction, values[&instruction]);
    }
  }
  endOfConstants->erase();
  return success();
}

OwningOpRef<ModuleOp> gmir::translateModule(llvm::Module &module,
                                            MLIRContext *context,
                                            const SourceMap &sources) {
  // A symbol table finds a symbol by its name.
  for (llvm::GlobalValue &global : module.global_values())
    if (!global.hasName())
      global.setName("__unnamed");

  OwningOpRef<ModuleOp> result = ModuleOp::create(sources.locateFile());
  SymbolTranslator symbols(*result, module.getDataLayout(), sources);
  for (llvm::GlobalVariable &variable : module.globals()) {
    if (variable.getName().starts_with("llvm.global_") &&
        variable.hasInitializer() &&
        !variable.getInitializer()->isNullValue()) {
      emitError(sources.locate(variable),
                variable.getName() + " is not supported");
      return nullptr;
    }
    if (!variable.isDeclaration() && !variable.hasLocalLinkage() &&
        !variable.getName().starts_with("llvm.") &&
        !symbols.getGlobal(variable))
      return nullptr;
  }
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    FuncOp func = symbols.getFunction(function);
    if (!func || failed(FunctionTranslator(symbols, function, func).run()))
      return nullptr;
  }
  return result;
}
