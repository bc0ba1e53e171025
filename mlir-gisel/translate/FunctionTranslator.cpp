//===- FunctionTranslator.cpp - Translates blocks and branches ------------===//

#include "mlir-gisel/translate/FunctionTranslator.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace mlir;
using namespace mlir::gmir;

Value FunctionTranslator::refuse(const Twine &what, Type type) {
  if (!std::exchange(hasFailed, true))
    builder.emitError("in function '" + func.getName() + "': " + what +
                      " is not supported");
  return type ? create(Opcode::ImplicitDef, type, {}) : Value();
}

static bool carriesData(llvm::Type *type) {
  return !type->isVoidTy() && !type->isLabelTy() && !type->isTokenTy() &&
         !type->isMetadataTy();
}

LogicalResult
FunctionTranslator::translateTypes(llvm::Instruction &instruction) {
  builder.setLoc(symbols.sources.locate(instruction));
  auto isRefused = [this](llvm::Value *value) {
    return carriesData(value->getType()) && !getType(value->getType());
  };
  return failure(isRefused(&instruction) ||
                 llvm::any_of(instruction.operand_values(), isRefused));
}

SmallVector<Value> FunctionTranslator::getPassed(llvm::BasicBlock *from,
                                                 llvm::BasicBlock *to) {
  SmallVector<Value> passed;
  for (llvm::PHINode &phi : to->phis())
    passed.push_back(get(phi.getIncomingValueForBlock(from)));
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
  Value test = create(Opcode::ICmp, builder.getI1Type(),
                      {get(instruction.getCondition()), get(cases[half].first)},
                      builder.getAttr<IntPredicateAttr>(
                          half ? IntPredicate::ult : IntPredicate::eq));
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

LogicalResult FunctionTranslator::run(llvm::Function &function) {
  auto order = llvm::to_vector(
      llvm::ReversePostOrderTraversal<llvm::Function *>(&function));
  blocks[order.front()] = func.addEntryBlock();
  for (auto [argument, own] :
       llvm::zip_equal(function.args(), func.getArguments()))
    values[&argument] = own;
  for (llvm::BasicBlock *block : llvm::drop_begin(order)) {
    Block *own = blocks[block] = func.addBlock();
    for (llvm::PHINode &phi : block->phis()) {
      if (failed(translateTypes(phi)))
        return failure();
      values[&phi] = own->addArgument(getType(phi.getType()), builder.getLoc());
    }
  }

  builder.setInsertionPointToEnd(&func.front());
  endOfConstants = createOp(Opcode::ImplicitDef, builder.getI1Type(), {});
  for (llvm::BasicBlock *block : order) {
    builder.setInsertionPointToEnd(blocks[block]);
    for (llvm::Instruction &instruction :
         llvm::make_range(block->getFirstNonPHIIt(), block->end())) {
      if (failed(translateTypes(instruction)))
        return failure();
      if (instruction.isTerminator())
        translateTerminator(instruction);
      else if (Value result = translate(instruction))
        values[&instruction] = result;
      if (hasFailed)
        return failure();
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
    if (!func || failed(FunctionTranslator(symbols, func).run(function)))
      return nullptr;
  }
  return result;
}
