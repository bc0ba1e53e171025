//===- gisel-test-faults.cpp - Legalizes with planted faulty rules --------===//

#include "mlir/Parser/Parser.h"
#include "passes/Legalizer.h"
#include "passes/legalize/Rule.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

// Each of these two is right, and undoes the other.
GMIR_RULE(addAsSub) { return op[0] - ~op[1] - 1; }
GMIR_RULE(subAsAdd) { return op[0] + ~op[1] + 1; }

GMIR_RULE(repeatItself) { return op[0] * op[1]; }
GMIR_RULE(loseBits) { return trunc(op[0], 8); }

} // namespace mlir::gmir

using namespace mlir;
using namespace mlir::gmir;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  MLIRContext context;
  context.loadDialect<GMIRDialect>();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  OwningOpRef<ModuleOp> module =
      argc == 3 ? parseSourceFile<ModuleOp>(argv[1], sources, &context)
                : nullptr;
  FuncOp func = module ? module->lookupSymbol<FuncOp>(argv[2]) : nullptr;
  Legalizer legalizer;
  Target *target = func ? legalizer.getTarget(func) : nullptr;
  if (!target) {
    llvm::errs() << "usage: gisel-test-faults MODULE.mlir FUNCTION\n";
    return llvm::to_underlying(Status::BadInput);
  }

  constexpr Shape s24 = {0, 24};
  Table &table = target->getTable();
  table.on(Opcode::Add).applyFor(s24, addAsSub);
  table.on(Opcode::Sub).applyFor(s24, subAsAdd);
  table.on(Opcode::Mul).applyFor(s24, repeatItself);
  table.on(Opcode::Xor).applyFor({{0, 40}}, loseBits);
  Status status = legalizer.run(func);
  func.print(llvm::outs());
  return llvm::to_underlying(status);
}
