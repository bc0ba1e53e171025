//===- RaiseFunctions.cpp - Raises functions and globals ------------------===//

#include "mlir-gisel/amdgpu/typed/Raiser.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "passes/legalize/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Verifier.h"

using namespace mlir;
using namespace mlir::gmir;

void Raiser::raiseTerminator(Operation *op, ArrayRef<llvm::Value *> operands) {
  if (isa<ReturnOp>(op)) {
    if (operands.size() > 1)
      builder.CreateAggregateRet(operands.data(), operands.size());
    else
      builder.CreateRet(operands.empty() ? nullptr : operands.front());
    return;
  }
  if (auto last = dyn_cast<TerminatorOp>(op)) {
    if (!last.getInstrs().empty() || last->getNumSuccessors())
      refuse("this op needs the gmir.machine_state of an imported function");
    builder.CreateUnreachable();
    return;
  }

  SmallVector<llvm::BasicBlock *, 2> dests;
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    llvm::BasicBlock *from = builder.GetInsertBlock(), *to = blocks[successor];
    // A phi has one value for each predecessor, so a second edge needs a block.
    if (llvm::is_contained(dests, to)) {
      from = llvm::BasicBlock::Create(context, "", to->getParent(), to);
      to = llvm::BranchInst::Create(to, from)->getParent();
    }
    dests.push_back(to);
    for (auto [argument, passed] : llvm::zip_equal(
             successor->getArguments(), cast<BranchOpInterface>(op)
                                            .getSuccessorOperands(index)
                                            .getForwardedOperands()))
      cast<llvm::PHINode>(values[argument])->addIncoming(values[passed], from);
  }
  if (dests.size() == 1)
    builder.CreateBr(dests[0]);
  else
    builder.CreateCondBr(operands[0], dests[0], dests[1]);
}

void Raiser::raiseBody(FuncOp func) {
  llvm::Function *function = module.getFunction(func.getName());
  llvm::ReversePostOrderTraversal<Block *> order(&func.front());
  current = func;
  for (Block *block : order) {
    builder.SetInsertPoint(blocks[block] =
                               llvm::BasicBlock::Create(context, "", function));
    for (BlockArgument argument : block->getArguments())
      values[argument] =
          block->isEntryBlock()
              ? cast<llvm::Value>(function->getArg(argument.getArgNumber()))
              : builder.CreatePHI(raise(argument.getType()), 0);
  }
  for (Block *block : order) {
    builder.SetInsertPoint(blocks[block]);
    for (Operation &op : *block) {
      current = &op;
      auto operands = llvm::map_to_vector(
          op.getOperands(), [this](Value value) { return values[value]; });
      if (isa<ReturnOp, BrOp, BrCondOp, TerminatorOp>(op))
        raiseTerminator(&op, operands);
      else
        for (auto [result, own] :
             llvm::zip(op.getResults(), raiseOp(&op, operands)))
          values[result] = own;
      if (hasFailed)
        return;
    }
  }
}

static llvm::AttrBuilder raiseAttributes(llvm::LLVMContext &context,
                                         DictionaryAttr attributes) {
  llvm::AttrBuilder raised(context);
  if (!attributes)
    return raised;
  if (auto object = attributes.getAs<ObjectAttr>(GMIRDialect::byValAttrName))
    raised.addByValAttr(getBytesType(context, object))
        .addAlignmentAttr(llvm::Align(object.getAlign()));
  if (attributes.contains(GMIRDialect::signExtAttrName))
    raised.addAttribute(llvm::Attribute::SExt);
  if (attributes.contains(GMIRDialect::zeroExtAttrName))
    raised.addAttribute(llvm::Attribute::ZExt);
  return raised;
}

void Raiser::declare(FuncOp func) {
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(pack(func.getResultTypes()),
                              raise(func.getArgumentTypes()),
                              /*isVarArg=*/false),
      func.isPrivate() && !func.isExternal() ? llvm::Function::InternalLinkage
                                             : llvm::Function::ExternalLinkage,
      func.getName(), module);
  sources.remember(*function, func.getLoc());
  for (unsigned i = 0; i < func.getNumArguments(); ++i)
    function->addParamAttrs(i,
                            raiseAttributes(context, func.getArgAttrDict(i)));
  if (func.getNumResults() == 1)
    function->addRetAttrs(raiseAttributes(context, func.getResultAttrDict(0)));
  if (func->hasAttr(GMIRDialect::kernelAttrName))
    function->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  if (func->hasAttr(GMIRDialect::noInlineAttrName))
    function->addFnAttr(llvm::Attribute::NoInline);
  function->setConvergent();
  if (auto sizes = func->getAttrOfType<DenseI32ArrayAttr>(
          GMIRDialect::workgroupSizeAttrName)) {
    std::string total = std::to_string(llvm::product_of(sizes.asArrayRef()));
    function->addFnAttr("amdgpu-flat-work-group-size", total + "," + total);
  }
  if (TargetAttr target = func.lookupTarget()) {
    function->addFnAttr("target-cpu", target.getCpu());
    function->addFnAttr("target-features", target.getFeatures());
  }

  FloatModes modes = func.getFloatModes();
  auto describe = [&](FloatModes flush) {
    return bitEnumContainsAny(modes, flush) ? "preserve-sign"
           : bitEnumContainsAny(modes, FloatModes::dynamic_denormals)
               ? "dynamic"
               : "ieee";
  };
  function->addFnAttr("denormal-fp-math", describe(FloatModes::flush_f16_f64));
  function->addFnAttr("denormal-fp-math-f32", describe(FloatModes::flush_f32));
  if (bitEnumContainsAny(modes, FloatModes::no_ieee))
    function->addFnAttr("amdgpu-ieee", "false");
}

void Raiser::declare(GlobalOp global) {
  llvm::Type *type = getBytesType(context, global.getObject());
  llvm::Constant *initial =
      global.getExternal() ? nullptr : llvm::UndefValue::get(type);
  if (std::optional<ArrayRef<int8_t>> given = global.getBytes()) {
    // The zeros at the end may be many.
    initial = llvm::ConstantStruct::getAnon(
        {llvm::ConstantDataArray::get(context, *given),
         llvm::Constant::getNullValue(llvm::ArrayType::get(
             builder.getInt8Ty(),
             type->getArrayNumElements() - given->size()))},
        /*Packed=*/true);
    type = initial->getType();
  }
  auto *variable = new llvm::GlobalVariable(
      module, type, global.getConstant(),
      initial && global.isPrivate() ? llvm::GlobalValue::InternalLinkage
                                    : llvm::GlobalValue::ExternalLinkage,
      initial, global.getName(), /*InsertBefore=*/nullptr,
      llvm::GlobalValue::NotThreadLocal, global.getAddressSpace());
  variable->setAlignment(llvm::Align(global.getObject().getAlign()));
}

LogicalResult Raiser::run(ModuleOp source) {
  for (Operation &op : source) {
    current = &op;
    auto func = dyn_cast<FuncOp>(op);
    if (func && failed(checkSizes(func)))
      return failure();
    if (func)
      declare(func);
    else if (auto global = dyn_cast<GlobalOp>(op))
      declare(global);
    else
      refuse("only gmir functions and globals can be compiled");
  }
  for (FuncOp func : source.getOps<FuncOp>()) {
    if (hasFailed || func.isExternal())
      continue;
    raiseBody(func);
    std::string problems;
    llvm::raw_string_ostream os(problems);
    if (!hasFailed &&
        llvm::verifyFunction(*module.getFunction(func.getName()), &os))
      return emitError(func.getLoc())
             << "in function '" << func.getName()
             << "': LLVM rejects it: " << StringRef(problems).rtrim();
  }
  return failure(hasFailed);
}

LogicalResult gmir::raiseModule(ModuleOp module, llvm::Module &result,
                                SourceMap &sources) {
  return Raiser(result, sources).run(module);
}
