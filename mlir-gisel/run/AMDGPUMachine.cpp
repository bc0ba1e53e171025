//===- AMDGPUMachine.cpp - Registers, stack and dispatch of AMDGPU --------===//

#include "mlir-gisel/run/AMDGPUMachine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::gmir;
namespace endian = llvm::support::endian;

/// The high halves of the flat addresses of local and private memory.
constexpr uint64_t localAperture = 0x10000, scratchAperture = 0x20000;
constexpr StringLiteral stackPointer = "SGPR32";

Memory::Object AMDGPUMachine::createObject(const Twine &name, uint64_t size) {
  Memory::Object object = {name.str(), std::vector<uint8_t>(size)};
  for (uint8_t &byte : object.bytes)
    byte = getGarbage(8)->getZExtValue();
  return object;
}

std::pair<Memory *, uint64_t> AMDGPUMachine::resolve(Type type,
                                                     const Bits &bits) {
  unsigned space = cast<PointerType>(type).getAddressSpace();
  uint64_t pointer = bits.value->getLimitedValue();
  uint64_t aperture = space == llvm::AMDGPUAS::FLAT_ADDRESS ? pointer >> 32 : 0;
  if (space == llvm::AMDGPUAS::LOCAL_ADDRESS || aperture == localAperture)
    return {&local, llvm::Lo_32(pointer)};
  if (space == llvm::AMDGPUAS::PRIVATE_ADDRESS || aperture == scratchAperture)
    return {&scratch, llvm::Lo_32(pointer)};
  return {&global, pointer};
}

FailureOr<Bits> AMDGPUMachine::load(Operation *op, unsigned index,
                                    const Bits &pointer, uint64_t size,
                                    uint64_t align) {
  if (pointer.hasPoison())
    return reportPoison(op, pointer, "loads through");
  auto [memory, address] = resolve(op->getOperand(index).getType(), pointer);
  return memory->load(op, address, size, align);
}

LogicalResult AMDGPUMachine::store(Operation *op, unsigned index,
                                   const Bits &pointer, const Bits &bits,
                                   uint64_t align) {
  if (pointer.hasPoison())
    return reportPoison(op, pointer, "stores through");
  auto [memory, address] = resolve(op->getOperand(index).getType(), pointer);
  return memory->store(op, address, bits, align);
}

/// A tuple such as SGPR4_SGPR5 is the words that its name lists.
static SmallVector<StringRef> getWords(StringRef name) {
  // A kernel's stack pointer has no register yet.
  return llvm::to_vector(
      llvm::split(name == "SP_REG" ? StringRef(stackPointer) : name, '_'));
}

Bits AMDGPUMachine::readRegister(StringRef name) {
  if (name == "SRC_SHARED_BASE" || name == "SRC_PRIVATE_BASE")
    return APInt(64, (name.contains("SHARED") ? localAperture : scratchAperture)
                         << 32);
  Bits bits(getGarbage(32 * getWords(name).size()));
  for (auto [index, word] : llvm::enumerate(getWords(name)))
    if (auto known = registers.find(word); known != registers.end())
      bits.insert(32 * index, known->second);
  return bits;
}

Bits AMDGPUMachine::resize(const Bits &bits, unsigned size) {
  Bits resized(getGarbage(size));
  resized.insert(0, bits.extract(0, std::min(bits.size(), size)));
  return resized;
}

void AMDGPUMachine::writeRegister(StringRef name, const Bits &bits) {
  Bits padded = resize(bits, 32 * getWords(name).size());
  for (auto [index, word] : llvm::enumerate(getWords(name)))
    registers[word] = padded.extract(32 * index, 32);
}

uint64_t AMDGPUMachine::allocate(uint64_t size, uint64_t align) {
  // No GPU has a larger stack; an access beyond this is reported.
  constexpr uint64_t limit = 1 << 24;
  return llvm::Lo_32(
      scratch.add(createObject("a stack object", std::min(size, limit)),
                  std::max<uint64_t>(align, 16)));
}

/// The most bytes of stack arguments that a call in `func` has.
static uint64_t getOutgoingSize(FuncOp func) {
  int64_t size = 0;
  for (InstrOp op : func.getOps<InstrOp>())
    if (op.getInstr().getName() == "ADJCALLSTACKDOWN")
      for (OperandAttr operand : op.getInstr().getOperands())
        size = std::max(size, operand.getNumber());
  return size;
}

void AMDGPUMachine::enter(FuncOp func) {
  StackFrame frame = {state.findFunction(func.getName()),
                      readRegister(stackPointer).value->getZExtValue(),
                      allocate(getOutgoingSize(func), 256),
                      {},
                      std::exchange(modes, func.getFloatModes())};
  if (frame.info) {
    const llvm::MachineFrameInfo &objects = frame.info->machine->getFrameInfo();
    for (int i = 0; i < objects.getObjectIndexEnd(); ++i)
      frame.objects.push_back(allocate(objects.getObjectSize(i),
                                       objects.getObjectAlign(i).value()));
  }
  writeRegister(stackPointer, APInt(32, frame.outgoing));
  stack.push_back(std::move(frame));
}

void AMDGPUMachine::leave() {
  StackFrame frame = stack.pop_back_val();
  scratch.freeFrom(frame.outgoing);
  writeRegister(stackPointer, APInt(32, frame.incoming));
  modes = frame.callerModes;
}

FailureOr<BitsList> AMDGPUMachine::call(FuncOp func, ArrayRef<Bits> arguments) {
  constexpr unsigned maxDepth = 256;
  if (func.isExternal())
    return func.emitError("this function is called but has no body");
  if (stack.size() == maxDepth)
    return func.emitError("calls are nested more than ") << maxDepth << " deep";
  enter(func);
  FailureOr<BitsList> results = runBody(func, arguments);
  leave();
  return results;
}

FailureOr<BitsList> AMDGPUMachine::runOp(Operation *op,
                                         ArrayRef<Bits> operands) {
  if (auto callOp = dyn_cast<CallOp>(op))
    return call(symbols.lookup<FuncOp>(callOp.getCallee()), operands);
  if (auto alloc = dyn_cast<DynStackAllocOp>(op))
    return BitsList{APInt(
        32, allocate(operands[0].value->getLimitedValue(), alloc.getAlign()))};
  return Interpreter::runOp(op, operands);
}

void AMDGPUMachine::preload(const MachineState::Function &kernel,
                            uint64_t kernelArguments, uint64_t packet) {
  const std::pair<const char *, uint64_t> inputs[] = {
      {"kernargSegmentPtr", kernelArguments},
      {"dispatchPtr", packet},
      {"workGroupIDX", groupID},
      {"workGroupIDY", 0},
      {"workGroupIDZ", 0},
      // Last, because one register may hold all three.
      {"workItemIDZ", 0},
      {"workItemIDY", 0},
      {"workItemIDX", localID}};
  for (auto [name, value] : inputs)
    if (auto found = kernel.preloaded.find(name);
        found != kernel.preloaded.end())
      writeRegister(found->second, APInt(64, value));
  // From gfx12 on, the group's IDs arrive here.
  writeRegister("TTMP9", APInt(32, groupID));
  writeRegister("TTMP7", APInt(32, 0));
}

/// The explicit arguments, then the implicit ones of code object version 5.
static Memory::Object createKernelArguments(ArrayRef<uint64_t> buffers,
                                            uint32_t groups,
                                            uint32_t groupSize) {
  constexpr size_t implicitSize = 256, sizesOffset = 12, dimensionsOffset = 64;
  Memory::Object object = {
      "the kernel arguments",
      std::vector<uint8_t>(8 * buffers.size() + implicitSize)};
  uint8_t *implicit = object.bytes.data() + 8 * buffers.size();
  for (auto [index, address] : llvm::enumerate(buffers))
    endian::write64le(&object.bytes[8 * index], address);
  for (size_t axis = 0; axis < 3; ++axis) {
    endian::write32le(implicit + 4 * axis, axis ? 1 : groups);
    endian::write16le(implicit + sizesOffset + 2 * axis, axis ? 1 : groupSize);
  }
  endian::write16le(implicit + dimensionsOffset, 1);
  return object;
}

static Memory::Object createPacket(uint32_t invocations, uint32_t groupSize) {
  constexpr size_t size = 64, groupOffset = 4, gridOffset = 12;
  Memory::Object object = {"the dispatch packet", std::vector<uint8_t>(size)};
  for (size_t axis = 0; axis < 3; ++axis) {
    endian::write16le(&object.bytes[groupOffset + 2 * axis],
                      axis ? 1 : groupSize);
    endian::write32le(&object.bytes[gridOffset + 4 * axis],
                      axis ? 1 : invocations);
  }
  return object;
}

/// Whether the kernel's arguments are exactly `count` 64-bit pointers.
static bool takesBuffers(FuncOp kernel, const MachineState::Function *info,
                         size_t count) {
  if (!info)
    return kernel.getNumArguments() == count &&
           llvm::all_of(kernel.getArgumentTypes(), [](Type type) {
             return isa<PointerType>(type) && getSizeInBits(type) == 64;
           });
  const llvm::Function &function = info->machine->getFunction();
  return function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL &&
         function.getParent()->getTargetTriple().getOS() ==
             llvm::Triple::AMDHSA &&
         kernel.getNumArguments() == 0 && function.arg_size() == count &&
         llvm::all_of(function.args(), [&](const llvm::Argument &argument) {
           return argument.getType()->isPointerTy() &&
                  function.getDataLayout().getTypeSizeInBits(
                      argument.getType()) == 64;
         });
}

LogicalResult AMDGPUMachine::dispatch(FuncOp kernel, ArrayRef<uint64_t> buffers,
                                      uint32_t invocations, uint32_t size) {
  const MachineState::Function *info = state.findFunction(kernel.getName());
  if (!takesBuffers(kernel, info, buffers.size()))
    return emitError(kernel.getLoc())
           << "'" << kernel.getName() << "' is not an amdhsa kernel that takes "
           << buffers.size() << " buffers and nothing else";

  groupSize = size;
  uint32_t groups = invocations / groupSize;
  uint64_t kernelArguments =
      global.add(createKernelArguments(buffers, groups, groupSize));
  uint64_t packet = global.add(createPacket(invocations, groupSize));
  BitsList arguments;
  for (uint64_t address : buffers.take_front(kernel.getNumArguments()))
    arguments.emplace_back(APInt(64, address));

  for (groupID = 0; groupID < groups; ++groupID) {
    local.freeFrom(0);
    local.add(createObject("local memory", info ? info->localMemorySize : 0));
    for (localID = 0; localID < groupSize; ++localID) {
      registers.clear();
      if (info)
        preload(*info, kernelArguments, packet);
      if (failed(call(kernel, arguments))) {
        emitRemark(kernel.getLoc())
            << "in invocation " << groupID * groupSize + localID;
        return failure();
      }
    }
  }
  return success();
}
