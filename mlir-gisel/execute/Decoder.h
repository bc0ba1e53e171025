//===- Decoder.h - From bytes to instructions -------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_DECODER_H
#define GISEL_MLIR_GISEL_EXECUTE_DECODER_H

#include "mlir-gisel/execute/Instruction.h"
#include "mlir-gisel/execute/Processor.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MCAsmInfo;
class MCContext;
class MCDisassembler;
class MCInstPrinter;
} // namespace llvm

namespace gisel::execute {

/// LLVM installs no header that names the operands of an AMDGPU instruction,
/// but their syntax is documented. So this reads what the disassembler prints.
class Decoder {
public:
  Decoder(const Processor &processor, unsigned waveSize, Memory &memory);
  ~Decoder();

  /// Fails on anything that is not understood in full.
  llvm::Expected<const Instruction &> decode(u64 address);

private:
  llvm::Error parse(llvm::StringRef text, Instruction &instr) const;

  const Processor &processor;
  unsigned waveSize;
  Memory &memory;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCInstrInfo> opcodes;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
  std::unique_ptr<llvm::MCInstPrinter> printer;
  llvm::DenseMap<u64, std::unique_ptr<Instruction>> decoded;
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_DECODER_H
