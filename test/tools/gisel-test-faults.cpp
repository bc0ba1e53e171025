//===- gisel-test-faults.cpp - A target with planted faults ---------------===//

#include "mlir-gisel/check/CheckRules.h"
#include "mlir-gisel/check/ProveRules.h"
#include "mlir-gisel/check/Validator.h"
#include "mlir/Parser/Parser.h"
#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/Formula.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace mlir::gmir;

namespace mlir::gmir {

// Each of these two is right, and undoes the other.
GMIR_RULE(addAsSub) { return op[0] - ~op[1] - 1; }
GMIR_RULE(subAsAdd) { return op[0] + ~op[1] + 1; }
GMIR_RULE(repeatItself) { return op[0] * op[1]; }
GMIR_RULE(loseBits) { return trunc(op[0], 8); }

GMIR_RULE(dropCarry) {
  Terms x = split(op[0]), y = split(op[1]);
  return concat({x[0] + y[0], x[1] + y[1]});
}

GMIR_RULE(keepFlags) {
  return trunc(op.expander.create(op.opcode, op.expander.getIntType(32),
                                  {anyext(op[0], 32), anyext(op[1], 32)}, {},
                                  op.getFlags()),
               op.bits());
}

GMIR_RULE(swapLanes) {
  Terms lanes;
  for (unsigned lane : {0, 2, 1})
    lanes.push_back(getLanes(op[0], lane) - getLanes(op[1], lane));
  return join(op.getType(), lanes);
}

/// Wrong for one operand in 2^24, so that no test finds it.
GMIR_RULE(missOneValue) {
  Term x = zext(op[0], 32);
  return trunc(select(eq(x, 0xabcdef), 0, umin(x, zext(op[1], 32))), op.bits());
}

/// Wrong only if its first operand is a constant.
GMIR_RULE(trustConstant) {
  Term x = zext(op[0], 32), y = zext(op[1], 32);
  return trunc(getConstantBits(op[0]) ? y : umax(x, y), op.bits());
}

} // namespace mlir::gmir

namespace {
/// Its way to build a value may never end.
class FaultyTarget : public amdgpu::AMDGPUTarget {
public:
  FaultyTarget(MLIRContext *context, StringRef fault)
      : AMDGPUTarget(context,
                     llvm::cantFail(amdgpu::Features::of(TargetAttr::get(
                         context, "amdgcn-amd-amdhsa", "gfx1100", ""))),
                     FloatModes::none),
        fault(fault) {}

  Value assemble(Expander &expander, Type type,
                 const BitMap &bits) const override {
    if (fault == "recursion")
      return expander.assemble(type, bits);
    if (fault == "illegal")
      return intOp(Opcode::Ctlz, expander.constant(type, 1));
    if (fault == "loop")
      for (Term sum = expander.constant(type, 0);;)
        sum = sum + sum;
    return AMDGPUTarget::assemble(expander, type, bits);
  }

private:
  StringRef fault;
};
} // namespace

static void plant(Table &table, StringRef fault) {
  constexpr Shape s24 = {0, 24};
  if (fault == "cycle" || fault == "lawless") {
    table.on(Opcode::Add).applyFor(s24, addAsSub);
    table.on(Opcode::Sub).applyFor(s24, subAsAdd);
  }
  table.when(fault == "lawless", Opcode::Mul).applyFor(s24, repeatItself);
  table.when(fault == "lawless", Opcode::Xor).applyFor({{0, 40}}, loseBits);
  table.when(fault == "gap", Opcode::UMin).refuseIf(typeIs(0, {{0, 160}}));
  table.when(fault == "unbuildable", Opcode::Bitcast).legalFor({{3, 16}});
  table.when(fault == "dropCarry", Opcode::Add).applyFor({{0, 64}}, dropCarry);
  table.when(fault == "keepFlags", Opcode::Add).applyFor(s24, keepFlags);
  table.when(fault == "swapLanes", Opcode::Sub).applyFor({{3, 32}}, swapLanes);
  table.when(fault == "trustConstant", Opcode::UMax)
      .applyFor(s24, trustConstant);
  table.when(fault == "missOneValue", Opcode::UMin).applyFor(s24, missOneValue);
}

static Status run(ArrayRef<const char *> arguments) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  StringRef command = arguments[0], fault = arguments[1];
  auto target = std::make_unique<FaultyTarget>(&context, fault);
  plant(target->getTable(), fault);

  Universe universe = Universe::getSmall(
      &context, llvm::DataLayout(llvm::Triple("amdgcn").computeDataLayout()));
  if (command == "check")
    return checkRules(*target, {}, universe, llvm::outs());
  if (command == "prove")
    return proveRules({{*target, universe, "gfx1100"}}, {1, false, fault.str()},
                      llvm::outs());
  // No op leads to any rule.
  if (command == "prove-nothing") {
    universe.lanes = universe.aggregates = {};
    universe.alignments = {};
    return proveRules({{*target, universe, "gfx1100"}},
                      {1, /*expectsAllRules=*/true}, llvm::outs());
  }

  OwningOpRef<ModuleOp> module =
      arguments.size() == 4
          ? parseSourceFile<ModuleOp>(arguments[2], sources, &context)
          : nullptr;
  FuncOp func = module ? module->lookupSymbol<FuncOp>(arguments[3]) : nullptr;
  if (!func)
    return Status::BadInput;
  Validator validator;
  LegalizeOptions options;
  if (command == "validate")
    options.observers.push_back(&validator);
  Status status = legalize(func, *target, nullptr, options);
  func.print(llvm::outs());
  return status;
}

int main(int argc, const char **argv) {
  llvm::InitLLVM init(argc, argv);
  if (argc >= 3)
    return llvm::to_underlying(run(ArrayRef(argv, argc).drop_front()));
  llvm::errs()
      << "usage: gisel-test-faults check|prove|prove-nothing FAULT\n"
         "       gisel-test-faults legalize|validate FAULT MODULE FUNCTION\n";
  return llvm::to_underlying(Status::BadInput);
}
