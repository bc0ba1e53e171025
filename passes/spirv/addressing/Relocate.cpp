//===- Relocate.cpp - Makes variables easy to reach -----------------------===//

#include "passes/spirv/addressing/Relocate.h"
#include "dialects/gmir/Storage.h"
#include "passes/spirv/Preparation.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/addressing/Accesses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

namespace {
class Relocator {
public:
  Relocator(ModuleOp module, const PointerAnalysis &pointers,
            Expander &expander)
      : module(module), symbols(module), pointers(pointers),
        expander(expander) {}

  bool run();

private:
  struct Home {
    GlobalOp global;
    uint64_t offset = 0;
  };

  GlobalOp createGlobal(StringRef name, ObjectAttr object, unsigned space);
  Value advance(Value address, uint64_t bytes);
  void pool(ArrayRef<Operation *> group);
  void copyPushConstants(GlobalOp block, FuncOp func);
  void redirect(FuncOp func);

  ModuleOp module;
  SymbolTable symbols;
  const PointerAnalysis &pointers;
  Expander &expander;
  DenseMap<Operation *, Home> homes;
};
} // namespace

GlobalOp Relocator::createGlobal(StringRef name, ObjectAttr object,
                                 unsigned space) {
  OpBuilder builder(module.getContext());
  auto global = GlobalOp::create(
      builder, module.getLoc(), name, builder.getStringAttr("private"), object,
      space, /*constant=*/false, /*external=*/false, /*bytes=*/nullptr,
      /*binding=*/nullptr);
  symbols.insert(global, module.getBody()->begin());
  return global;
}

Value Relocator::advance(Value address, uint64_t bytes) {
  Term step = expander.constant(expander.getIntType(2 * wordBits),
                                static_cast<int64_t>(bytes));
  return expander.create(Opcode::PtrAdd, address.getType(), {address, step});
}

/// Variables that start as undefined or as zeros share one array of words.
void Relocator::pool(ArrayRef<Operation *> group) {
  constexpr uint64_t wordBytes = wordBits / 8, mostAlign = 16;
  for (unsigned space : {Private, Workgroup}) {
    SmallVector<std::pair<Operation *, uint64_t>> members;
    uint64_t size = 0;
    bool hasZeros = false;
    for (Operation *variable : group) {
      auto global = dyn_cast<GlobalOp>(variable);
      std::optional<ArrayRef<int8_t>> bytes =
          global ? global.getBytes() : std::nullopt;
      if ((global ? global.getAddressSpace() : Private) != space ||
          (bytes && !bytes->empty()) ||
          (global && global.getExternal() && space == Private))
        continue;
      hasZeros |= bytes.has_value();
      ObjectAttr object = getObjectOf(variable);
      size = llvm::alignTo(size,
                           std::clamp(object.getAlign(), wordBytes, mostAlign));
      members.emplace_back(variable, size);
      size = llvm::SaturatingAdd(size, getStoredBytes(object.getType()));
    }
    if (members.size() < 2 || !llvm::isUInt<wordBits - 1>(size))
      continue;
    MLIRContext *context = module.getContext();
    Type words = ArrayType::get(context, llvm::divideCeil(size, wordBytes),
                                expander.getIntType(wordBits));
    GlobalOp home =
        createGlobal("pool", ObjectAttr::get(context, words, mostAlign), space);
    if (hasZeros)
      home.setBytes(ArrayRef<int8_t>());
    for (auto [variable, offset] : members)
      homes[variable] = {home, offset};
  }
}

void Relocator::copyPushConstants(GlobalOp block, FuncOp func) {
  expander.moveTo(&func.front().front());
  Value from = takeAddress(block, func);
  Value to = takeAddress(homes.at(block).global, func);
  for (auto [type, offset] : getStoredLeaves(block.getObject().getType())) {
    uint64_t align = llvm::MinAlign(block.getObject().getAlign(), offset);
    Term value = expander.create(Opcode::Load, type, advance(from, offset),
                                 getAccess(MemoryFlags::load, type, align));
    expander.createAll(Opcode::Store, {}, {value, advance(to, offset)},
                       getAccess(MemoryFlags::store, type, align));
  }
}

void Relocator::redirect(FuncOp func) {
  SetVector<Operation *> copied;
  for (Operation &op : llvm::make_early_inc_range(func.getOps())) {
    if (!isa<AddressOfOp, AllocaOp>(op))
      continue;
    Operation *variable = pointers.getVariable(&op);
    auto [global, offset] = homes.lookup(variable);
    if (!global)
      continue;
    if (getSpaceOf(variable) == PushConstant)
      copied.insert(variable);
    expander.moveTo(&op);
    Value address = takeAddress(global, func);
    if (offset)
      address = advance(address, offset);
    if (Type type = op.getResult(0).getType(); type != address.getType())
      address = expander.create(Opcode::AddrSpaceCast, type, address);
    op.getResult(0).replaceAllUsesWith(address);
    op.erase();
  }
  for (Operation *block : copied)
    copyPushConstants(cast<GlobalOp>(block), func);
}

bool Relocator::run() {
  DenseSet<Operation *const *> seen;
  SetVector<Operation *> loners;
  for (FuncOp func : module.getOps<FuncOp>()) {
    for (GenericOp op : func.getOps<GenericOp>()) {
      Value pointer = getUnresolvedPointer(op);
      if (!pointer)
        continue;
      ArrayRef<Operation *> variables = pointers.getVariables(pointer);
      bool isVague = pointers.isVague(pointer);
      if (isVague && !seen.insert(variables.data()).second)
        continue;
      if (isVague)
        pool(variables);
      auto hasUniformOffset = [&] {
        return llvm::all_of(
            pointers.getAddress(pointer).bytes.steps,
            [](const Step &step) { return isUniform(step.index); });
      };
      for (Operation *variable : variables)
        if (isa<AllocaOp>(variable) ? isVague || variable->getParentOp() != func
                                    : getSpaceOf(variable) == PushConstant &&
                                          (isVague || !hasUniformOffset()))
          loners.insert(variable);
    }
  }
  for (Operation *variable : loners)
    if (!homes.contains(variable))
      homes[variable] = {createGlobal("local", getObjectOf(variable), Private)};
  if (homes.empty())
    return false;
  for (FuncOp func : module.getOps<FuncOp>())
    redirect(func);
  return true;
}

bool spv::relocateVariables(ModuleOp module, const PointerAnalysis &pointers,
                            Expander &expander) {
  return Relocator(module, pointers, expander).run();
}

/// A function that does what `op` does, on its arguments.
static FuncOp outline(GenericOp op, FunctionType type) {
  OpBuilder builder(op.getContext());
  auto func = FuncOp::create(builder, op.getLoc(), "access", type,
                             builder.getStringAttr("private"),
                             /*arg_attrs=*/{}, /*res_attrs=*/{}, /*target=*/{},
                             /*modes=*/{});
  builder.setInsertionPointToEnd(func.addEntryBlock());
  Operation *copy = builder.clone(*op);
  copy->setOperands(func.getArguments());
  ReturnOp::create(builder, op.getLoc(), copy->getResults());
  return func;
}

bool spv::shareVagueAccesses(ModuleOp module, const PointerAnalysis &pointers) {
  using Kind = std::tuple<const void *, OperationName, Attribute, FunctionType>;
  llvm::MapVector<Kind, SmallVector<GenericOp>> kinds;
  module.walk([&](GenericOp op) {
    if (Value pointer = getUnresolvedPointer(op);
        pointer && pointers.isVague(pointer))
      kinds[{pointers.getVariables(pointer).data(), op->getName(),
             op.getPayload(),
             FunctionType::get(op.getContext(), op->getOperandTypes(),
                               op->getResultTypes())}]
          .push_back(op);
  });
  if (kinds.empty())
    return false;
  SymbolTable symbols(module);
  for (auto &[kind, ops] : kinds) {
    FuncOp func = outline(ops.front(), std::get<FunctionType>(kind));
    symbols.insert(func);
    for (GenericOp op : ops) {
      OpBuilder builder(op);
      op->replaceAllUsesWith(CallOp::create(builder, op.getLoc(),
                                            op->getResultTypes(),
                                            func.getName(), op->getOperands()));
      op.erase();
    }
  }
  return true;
}
