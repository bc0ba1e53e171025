//===- Decoder.cpp - From bytes to instructions ---------------------------===//

#include "mlir-gisel/execute/Decoder.h"
#include "mlir-gisel/execute/InstructionSet.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace gisel::execute;

Decoder::Decoder(const Processor &processor, unsigned waveSize, Memory &memory)
    : processor(processor), waveSize(waveSize), memory(memory),
      // Any function may use half registers, and the object does not say which.
      subtarget(processor.createSubtarget(
          "+wavefrontsize" + std::to_string(waveSize) +
          (processor.generation >= 11 ? ",+real-true16" : ""))) {
  const Target &backEnd = *processor.backEnd;
  const Triple &triple = subtarget->getTargetTriple();
  registers.reset(backEnd.createMCRegInfo(triple));
  opcodes.reset(backEnd.createMCInstrInfo());
  syntax.reset(backEnd.createMCAsmInfo(*registers, triple, MCTargetOptions()));
  context = std::make_unique<MCContext>(triple, syntax.get(), registers.get(),
                                        subtarget.get());
  disassembler.reset(backEnd.createMCDisassembler(*subtarget, *context));
  printer.reset(
      backEnd.createMCInstPrinter(triple, 0, *syntax, *opcodes, *registers));
}

Decoder::~Decoder() = default;

/// The name under which the instruction set lists `mnemonic`.
static std::string getListedName(StringRef mnemonic, unsigned generation) {
  for (StringRef suffix : {"_dpp", "_sdwa", "_e64", "_e32"})
    mnemonic.consume_back(suffix);
  if (mnemonic.consume_front("v_dual_"))
    return "v_" + mnemonic.str();
  if (mnemonic.consume_front("v_cmpx_"))
    return "v_cmp_" + mnemonic.str();
  // gfx8 has only the forms with a carry, and does not say so in their names.
  if (generation == 8 && mnemonic.ends_with("_u32") &&
      (mnemonic.starts_with("v_add") || mnemonic.starts_with("v_sub")))
    return mnemonic.drop_back(4).str() + "_co_u32";
  return mnemonic.str();
}

Error Decoder::parse(StringRef text, Instruction &instr) const {
  auto [own, partner] = text.split(" :: ");
  auto [mnemonic, arguments] = own.split(' ');
  instr.name = getListedName(mnemonic, processor.generation);
  instr.definition = InstructionSet::get().find(instr.name);
  if (!instr.definition)
    return createStringError("this instruction is not supported");
  if (!instr.definition->action)
    return Error::success();
  if (Error error = parseArguments(arguments, instr))
    return error;

  if (mnemonic.starts_with("v_cmpx_")) {
    instr.writesExec = true;
    if (processor.generation >= 10)
      instr.operands.insert(instr.operands.begin(),
                            Operand::makeScalar(Exec, waveSize / 32));
  }
  if (partner.empty())
    return Error::success();
  instr.partner = std::make_unique<Instruction>();
  return parse(partner, *instr.partner);
}

auto Decoder::decode(u64 address) -> Expected<const Instruction &> {
  if (auto known = decoded.find(address); known != decoded.end())
    return *known->second;
  Expected<MutableArrayRef<u8>> bytes = memory.view(address, sizeof(u32));
  if (!bytes)
    return createStringError("there is no code here: " +
                             toString(bytes.takeError()));
  auto instr = std::make_unique<Instruction>();
  MCInst raw;
  if (disassembler->getInstruction(raw, instr->size, *bytes, address,
                                   nulls()) == MCDisassembler::Fail)
    return createStringError("these bytes are no instruction of " +
                             processor.name);
  instr->immediate = support::endian::read16le(bytes->data());
  std::string text;
  raw_string_ostream os(text);
  printer->printInst(&raw, address, "", *subtarget, os);
  instr->text = StringRef(text).trim();
  if (Error error = parse(instr->text, *instr))
    return createStringError("'" + instr->text +
                             "': " + toString(std::move(error)));
  return *(decoded[address] = std::move(instr));
}
