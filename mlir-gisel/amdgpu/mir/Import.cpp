//===- Import.cpp - Imports registers and instructions --------------------===//

#include "dialects/gmir/Runs.h"
#include "mlir-gisel/amdgpu/mir/Importer.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::MachineInstr;
using llvm::MachineOperand;
using llvm::Register;

static Location getSourceLocation(const MachineInstr &instr,
                                  Location fallback) {
  const llvm::DILocation *place = instr.getDebugLoc();
  if (!place || !place->getLine())
    return fallback;
  return FileLineColLoc::get(fallback.getContext(), place->getFilename(),
                             place->getLine(), place->getColumn());
}

void gmir::emitErrorAbout(const MachineInstr &instr, Location loc,
                          const Twine &message) {
  std::string text;
  llvm::raw_string_ostream os(text);
  instr.print(os, /*IsStandalone=*/true, /*SkipOpers=*/false,
              /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
  InFlightDiagnostic error = emitError(getSourceLocation(instr, loc));
  error << "in function '" << instr.getMF()->getName().str()
        << "': " << message.str();
  error.attachNote() << "the instruction is: " << text;
}

void Importer::fail(const MachineInstr &instr, const Twine &message,
                    Status cause) {
  if (status != Status::Success)
    return;
  status = cause;
  emitErrorAbout(instr, functionLoc, message);
}

Location Importer::getLocation(const MachineInstr &instr) {
  llvm::MDNode *place = instr.getDebugLoc().getAsMDNode();
  llvm::MDNode *mmra = instr.getMMRAMetadata(),
               *sections = instr.getPCSections();
  if (!place && !mmra && !sections)
    return functionLoc;
  LocationAttr &known = locations[{place, mmra, sections}];
  if (!known) {
    known = FusedLoc::get(
        context, getSourceLocation(instr, functionLoc),
        builder.getI64IntegerAttr(static_cast<int64_t>(refs.sites.size())));
    refs.sites.push_back({instr.getDebugLoc(), mmra, sections});
  }
  return known;
}

Type Importer::getType(const MachineInstr &instr, Register reg) {
  llvm::LLT type = registers.getType(reg);
  if (Type imported = vocabulary.importType(type))
    return imported;
  if (const llvm::TargetRegisterClass *registerClass =
          registers.getRegClassOrNull(reg))
    return RegisterType::get(context, vocabulary.nameClass(registerClass));
  fail(instr, type.isValid() ? "the type of a register is not supported"
                             : "a register has neither a type nor a class");
  return builder.getI1Type();
}

Type Importer::getPhiType(const MachineInstr &phi) {
  Register reg = phi.getOperand(0).getReg();
  Type known = typed ? typed->phiTypes.lookup(reg) : Type();
  return known ? known : getType(phi, reg);
}

Value Importer::read(const MachineInstr &instr, Register reg, Type type) {
  Value value = getValue(reg);
  if (value && (!typed || instr.isDebugInstr()))
    return value;
  if (!type)
    type = getType(instr, reg);
  if (!value) {
    if (!registers.def_empty(reg))
      fail(instr, "a register is read where its definition does not reach");
    return ImplicitDefOp::create(builder, getLocation(instr), type);
  }
  if (value.getType() == type)
    return value;
  if (!isAggregate(type) && !isAggregate(value.getType()))
    return BitcastOp::create(builder, getLocation(instr), type, value);
  Run all = {0, 0, static_cast<uint32_t>(getSizeInBits(type))};
  return RepackOp::create(builder, getLocation(instr), type, value,
                          encodeRuns(context, all));
}

void Importer::addRegister(const MachineInstr &instr,
                           const MachineOperand &operand,
                           Signature &signature) {
  Register reg = operand.getReg();
  if (operand.isUse())
    return signature.uses.push_back(read(instr, reg));
  if (!registers.hasOneDef(reg))
    fail(instr, "a register is defined more than once");
  signature.defs.push_back(reg);
  signature.defTypes.push_back(getType(instr, reg));
}

void Importer::defineGeneric(Register reg, Value value) {
  const llvm::TargetRegisterClass *registerClass =
      registers.getRegClassOrNull(reg);
  if (registerClass && !isa<RegisterType>(value.getType()))
    value = builder
                .insert(createOp(dialect, value.getLoc(), Opcode::Constrain,
                                 value.getType(), value,
                                 vocabulary.nameClass(registerClass)))
                ->getResult(0);
  getValue(reg) = value;
}

void Importer::importMachineOp(const MachineInstr &instr, Opcode opcode) {
  Signature signature;
  InstrAttr description = describe(instr, opcode, signature);
  Operation *op =
      builder.insert(createOp(dialect, getLocation(instr), opcode,
                              signature.defTypes, signature.uses, description));
  for (auto [reg, result] : llvm::zip_equal(signature.defs, op->getResults()))
    getValue(reg) = result;
}

Attribute Importer::importPayload(const MachineOperand &operand) {
  if (operand.isImm())
    return attributes.getInteger(APInt(64, operand.getImm()));
  if (operand.isPredicate())
    return importPredicate(attributes, operand.getPredicate());
  if (operand.isShuffleMask())
    return builder.getDenseI32ArrayAttr(operand.getShuffleMask());
  if (operand.isCImm())
    return attributes.getInteger(operand.getCImm()->getValue());
  if (!operand.isFPImm())
    return {};
  const APFloat &number = operand.getFPImm()->getValueAPF();
  Type type =
      &number.getSemantics() == &APFloat::BFloat()
          ? builder.getBF16Type()
          : getIEEEType(context, APFloat::getSizeInBits(number.getSemantics()));
  return type ? attributes.getFloat(type, number.bitcastToAPInt())
              : Attribute();
}

void Importer::importGenericOp(const MachineInstr &instr, Opcode opcode) {
  Signature signature;
  Attribute payload;
  for (const MachineOperand &operand : instr.operands()) {
    if (operand.isReg() && operand.getReg().isVirtual())
      addRegister(instr, operand, signature);
    else if (payload = importPayload(operand); !payload)
      return fail(instr, "the kind or type of an operand is not supported");
  }
  if (instr.hasOneMemOperand())
    payload = importAccess(instr.memoperands().front());

  Operation *op = builder.insert(
      createOp(dialect, getLocation(instr), opcode, signature.defTypes,
               signature.uses, payload, importFlags(instr.getFlags())));
  // MIR allows more than gmir does, such as 128-bit floats. One op stands for
  // all that have its key.
  if (status == Status::Success &&
      vocabulary.isFirstOfItsKind(Key::of(cast<GenericOp>(op))) &&
      failed(op->getName().verifyInvariants(op)))
    status = Status::BadInput;
  for (auto [reg, result] : llvm::zip_equal(signature.defs, op->getResults()))
    defineGeneric(reg, result);
}

void Importer::importTypedOp(const MachineInstr &instr, GenericOp model) {
  Location loc = getLocation(instr);
  if (loc == functionLoc)
    loc = model->getLoc();
  SmallVector<Value> operands;
  const MachineOperand *next =
      instr.operands_begin() + instr.getNumExplicitDefs();
  for (Type type : model->getOperandTypes())
    operands.push_back(getSizeInBits(type)
                           ? read(instr, (++next)->getReg(), type)
                           : ImplicitDefOp::create(builder, loc, type));
  Attribute payload = model.getPayload();
  if (instr.hasOneMemOperand())
    payload = importAccess(instr.memoperands().front())
                  .getPiece(cast<MemoryAttr>(payload).getType(), 0);
  Operation *op = builder.insert(createOp(dialect, loc, model.getOpcode(),
                                          model->getResultTypes(), operands,
                                          payload, model.getFlags()));
  for (auto [def, result] : llvm::zip(instr.defs(), op->getResults()))
    defineGeneric(def.getReg(), result);
}

/// Whether a COPY moves a whole generic register into one of the same type.
static bool isGenericCopy(const MachineInstr &copy,
                          const llvm::MachineRegisterInfo &registers) {
  if (copy.getNumOperands() != 2 || !copy.isFullCopy())
    return false;
  auto [to, from] = copy.getFirst2Regs();
  return registers.getType(to).isValid() && !registers.getRegClassOrNull(to) &&
         registers.getType(to) == registers.getType(from);
}

void Importer::importInstr(const MachineInstr &instr) {
  if (instr.isBundled() || instr.getPreInstrSymbol() ||
      instr.getPostInstrSymbol())
    return fail(instr, "bundles and instruction symbols are not supported");
  if (GenericOp model = typed ? typed->findOp(instr) : nullptr)
    return importTypedOp(instr, model);
  if (isa<llvm::GIntrinsic>(instr))
    return importMachineOp(instr, Opcode::Intrinsic);

  std::optional<Opcode> opcode = vocabulary.importOpcode(instr.getOpcode());
  if (!opcode && llvm::isPreISelGenericOpcode(instr.getOpcode()))
    return fail(instr,
                "no rule legalizes " +
                    vocabulary.instrs.getName(instr.getOpcode()).getValue(),
                Status::MissingRule);
  if (!opcode || (instr.isCopy() && !isGenericCopy(instr, registers)))
    return importMachineOp(instr, Opcode::Instr);
  if (getInfo(*opcode).isMachineOp())
    return importMachineOp(instr, *opcode);
  importGenericOp(instr, *opcode);
}
