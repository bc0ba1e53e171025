//===- gisel-test-verifiers.cpp - Ill-typed forms of each op --------------===//

#include "mlir-gisel/check/Samples.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;

static bool isValid(const Sample &sample, MLIRContext *context) {
  Block block;
  GenericOp op = sample.build(context, block);
  return succeeded(op->getName().verifyInvariants(op));
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  Universe universe = Universe::getSmall(&context, llvm::DataLayout());
  Builder builder(&context);
  const Type foreign[] = {
      builder.getIndexType(), builder.getIntegerType(32, /*isSigned=*/true),
      VectorType::get(4, builder.getI32Type(), /*scalableDims=*/true),
      VectorType::get({2, 2}, builder.getI32Type())};

  unsigned numRefused = 0, numFaults = 0;
  for (const OpcodeInfo &info : getOpcodeInfos()) {
    std::optional<Sample> valid;
    universe.forEachSample(info.opcode, [&](const Sample &sample) {
      if (!valid && !sample.constant)
        valid = sample;
    });
    auto expectRefusal = [&](const Sample &sample, const Twine &change) {
      if (!isValid(sample, &context)) {
        ++numRefused;
        return;
      }
      llvm::outs() << info.mnemonic << " accepts " << change << '\n';
      ++numFaults;
    };
    Sample sample = valid.value_or(Sample{info.opcode, {}, {}});
    for (Type other : foreign) {
      for (Type &type : llvm::concat<Type>(sample.results, sample.operands)) {
        llvm::SaveAndRestore change(type, other);
        expectRefusal(sample, llvm::to_string(other));
      }
    }
    sample.results.push_back(builder.getIntegerType(5));
    expectRefusal(sample, "one more result");
  }
  llvm::outs() << numRefused << " forms of " << getOpcodeInfos().size()
               << " ops refused\n";
  return numFaults != 0;
}
