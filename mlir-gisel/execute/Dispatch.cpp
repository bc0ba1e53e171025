//===- Dispatch.cpp - What the runtime and the hardware set up ------------===//

#include "mlir-gisel/execute/Dispatch.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::amdhsa;
using namespace gisel::execute;

constexpr u64 argumentsAddress = runtimeBase,
              packetAddress = runtimeBase + (u64(1) << 32),
              queueAddress = runtimeBase + (u64(2) << 32);

/// What a lane gets beyond its fixed size, if that is not known to suffice.
constexpr u64 dynamicStackSize = 16 << 10;
constexpr u64 maxPrivateSize = 256 << 10, maxArgumentsSize = 1 << 20;

/// The field of `word` under `mask`.
static u32 getField(u32 word, u32 mask) {
  return (word & mask) >> countr_zero(mask);
}

/// Writes the low `size` bytes of `value`, as far as it has any.
static void put(MutableArrayRef<u8> bytes, u64 offset, u64 size, u64 value) {
  for (u8 &byte : bytes.slice(offset, size))
    byte = std::exchange(value, value >> 8);
}

Dispatch::Dispatch(const Processor &processor, const Kernel &kernel,
                   const Launch &launch, Memory &memory, Garbage &garbage)
    : waveSize(processor.generation >= 10 &&
                       kernel.descriptor.kernel_code_properties &
                           KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
                   ? 32
                   : 64),
      processor(processor), kernel(kernel), descriptor(kernel.descriptor),
      launch(launch), memory(memory), garbage(garbage),
      localSize(u64(descriptor.group_segment_fixed_size) +
                launch.dynamicLocalSize),
      privateSize(alignTo(descriptor.private_segment_fixed_size, 4)) {
  if (descriptor.kernel_code_properties &
      KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK)
    privateSize += dynamicStackSize;
}

u32 Dispatch::getGroupSize() const {
  return launch.groupSize[0] * launch.groupSize[1] * launch.groupSize[2];
}

u64 Dispatch::getHiddenArgument(StringRef kind) const {
  unsigned dimension = std::clamp(kind.back() - 'x', 0, 2);
  return StringSwitch<u64>(kind)
      .StartsWith("hidden_block_count_", getGroupCount(dimension))
      .StartsWith("hidden_group_size_", launch.groupSize[dimension])
      .Case("hidden_grid_dims", launch.dimensions)
      .Case("hidden_dynamic_lds_size",
            localSize - descriptor.group_segment_fixed_size)
      .Case("hidden_private_base", Hi_32(privateAperture))
      .Case("hidden_shared_base", Hi_32(localAperture))
      .Case("hidden_queue_ptr", queueAddress)
      // Offsets and remainders are zero, and the runtime's services absent.
      .Default(0);
}

Error Dispatch::mapArguments(ArrayRef<Argument> arguments,
                             ArrayRef<u64> addresses) {
  size_t count = count_if(kernel.parameters, [](const Parameter &parameter) {
    return !parameter.isHidden();
  });
  if (count != arguments.size())
    return createStringError(
        formatv("it takes {0} arguments, not {1}", count, arguments.size()));
  // The compiler counts on the runtime to round the size up.
  std::vector<u8> bytes =
      garbage.makeBytes(alignTo(descriptor.kernarg_size, 16));
  for (auto [index, parameter] : enumerate(kernel.parameters)) {
    if (parameter.size > bytes.size() ||
        parameter.offset > bytes.size() - parameter.size)
      return createStringError("its metadata and its descriptor disagree");
    auto write = [&, &parameter = parameter](u64 value) {
      put(bytes, parameter.offset, parameter.size, value);
    };
    if (index >= count) {
      write(getHiddenArgument(parameter.kind));
      continue;
    }
    const Argument &argument = arguments[index];
    bool isLocal = parameter.kind == "dynamic_shared_pointer";
    u64 size = argument.kind == Argument::Value    ? argument.bytes.size()
               : argument.kind == Argument::Buffer ? sizeof(u64)
                                                   : sizeof(u32);
    if (size != parameter.size || isLocal != (argument.kind == Argument::Local))
      return createStringError(
          formatv("argument {0} is a {1} of {2} bytes, and what is given for "
                  "it does not fit",
                  index, parameter.kind, parameter.size));
    if (argument.kind == Argument::Value) {
      copy(argument.bytes, &bytes[parameter.offset]);
    } else if (isLocal) {
      // OpenCL's largest type has this alignment.
      localSize = alignTo(localSize, 128);
      write(std::exchange(localSize, localSize + argument.bytes.size()));
    } else {
      write(addresses[index]);
    }
  }
  memory.map(argumentsAddress,
             {"the kernel's arguments", std::move(bytes), false});
  return Error::success();
}

/// The fields of HSA's dispatch packet, and of AMD's queue, that kernels read.
void Dispatch::mapPackets() {
  std::vector<u8> packet(64), queue(256);
  put(packet, 2, 2, launch.dimensions);
  for (unsigned dimension : seq(3)) {
    put(packet, 4 + 2 * dimension, 2, launch.groupSize[dimension]);
    put(packet, 12 + 4 * dimension, 4, launch.invocations[dimension]);
  }
  put(packet, 24, 4, privateSize);
  put(packet, 28, 4, localSize);
  put(packet, 40, 8, argumentsAddress);
  put(queue, 64, 4, Hi_32(localAperture));
  put(queue, 68, 4, Hi_32(privateAperture));
  memory.map(packetAddress, {"the dispatch packet", std::move(packet), false});
  memory.map(queueAddress, {"the queue", std::move(queue), false});
}

Error Dispatch::prepare(ArrayRef<Argument> arguments, ArrayRef<u64> addresses) {
  if (getGroupSize() > kernel.maxGroupSize)
    return createStringError(formatv(
        "it allows at most {0} invocations in a group", kernel.maxGroupSize));
  if (ArrayRef<u32> required = kernel.requiredGroupSize;
      !required.empty() && required != ArrayRef(launch.groupSize))
    return createStringError(formatv("it requires a LOCAL_SIZE of {0:$[,]}",
                                     iterator_range(required)));
  if (descriptor.kernarg_size > maxArgumentsSize)
    return createStringError("its arguments are over 1 MiB");
  if (Error error = mapArguments(arguments, addresses))
    return error;
  if (localSize > maxLocalSize || privateSize > maxPrivateSize)
    return createStringError(
        formatv("no processor has {0} bytes of local memory for a group and "
                "{1} of scratch memory for a lane",
                localSize, privateSize));
  mapPackets();
  return Error::success();
}

Wave Dispatch::createWave() {
  u32 settings = descriptor.compute_pgm_rsrc1;
  unsigned granule = waveSize == 32 || processor.sharesRegisterFile ? 8 : 4;
  unsigned allocated =
      granule *
      (getField(settings, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) +
       1);
  unsigned vectors = allocated,
           accumulators = processor.hasAccumulators ? allocated : 0;
  if (processor.sharesRegisterFile) {
    vectors = std::min(allocated,
                       4 * (getField(descriptor.compute_pgm_rsrc3,
                                     COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) +
                            1));
    accumulators -= vectors;
  }
  Wave wave(processor, memory, garbage, waveSize, vectors, accumulators);
  wave.mode = u8(settings >> COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT);
  auto enable = [&](u32 mask, ModeBit shift) {
    wave.mode |= u32(processor.generation >= 12 || settings & mask) << shift;
  };
  enable(COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP, ClampsNaNShift);
  enable(COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE, IEEEShift);
  wave.pc = kernel.entry;
  return wave;
}

void Dispatch::setUserRegisters(Wave &wave) {
  unsigned next = 0;
  auto pass = [&](u32 property, unsigned words, u64 value) {
    if (descriptor.kernel_code_properties & property)
      wave.write(Operand::makeScalar(std::exchange(next, next + words), words),
                 value);
  };
  constexpr u64 isSwizzled = u64(1) << 63, addsLane = u64(1) << 55;
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, 2,
       scratchBase | isSwizzled);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, 2,
       UINT32_MAX | addsLane);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, 2, packetAddress);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, 2, queueAddress);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, 2,
       argumentsAddress);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, 2, 0);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, 2,
       processor.generation == 8 ? privateSize << 32 : scratchBase);
  pass(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, 1, privateSize);

  // Firmware that preloads arguments skips the code that would load them.
  u32 count = getField(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH),
      first = getField(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET);
  if (count)
    wave.pc += 256;
  for (u32 word : seq(first, first + count)) {
    std::array<u8, 4> bytes = {};
    wave.check(memory.load(argumentsAddress + 4 * word, bytes));
    wave.getScalar(next++) = support::endian::read32le(bytes.data());
  }
}

void Dispatch::setSystemRegisters(Wave &wave, Extent group, unsigned index,
                                  u32 scratchOffset) const {
  u32 settings = descriptor.compute_pgm_rsrc2;
  unsigned next =
      getField(settings, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  auto pass = [&](u32 mask, u32 value) {
    if (settings & mask)
      wave.getScalar(next++) = value;
  };
  if (processor.hasArchitectedIDs) {
    bool hasZ = settings & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z;
    wave.getScalar(FirstTrapRegister + 7) =
        group[1] | (hasZ ? group[2] << 16 : 0);
    wave.getScalar(FirstTrapRegister + 8) = index << 25;
    wave.getScalar(FirstTrapRegister + 9) = group[0];
  } else {
    pass(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X, group[0]);
    pass(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y, group[1]);
    pass(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z, group[2]);
  }
  pass(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO,
       u32(index == 0) << 31 | divideCeil(getGroupSize(), waveSize));
  if (!processor.hasArchitectedScratch)
    pass(COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT, scratchOffset);
  else if (settings & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT)
    wave.write(Operand::makeScalar(FlatScratch, 2),
               scratchBase + scratchOffset);
}

void Dispatch::setInvocationIDs(Wave &wave, unsigned index) const {
  unsigned first = index * waveSize,
           count = std::min(waveSize, getGroupSize() - first);
  wave.write(Operand::makeScalar(Exec, 2), maskTrailingOnes<u64>(count));
  unsigned last = getField(descriptor.compute_pgm_rsrc2,
                           COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  for (unsigned lane : seq(count)) {
    wave.getVector(0, lane) = 0;
    unsigned rest = first + lane;
    for (auto [dimension, size] :
         enumerate(ArrayRef(launch.groupSize).take_front(last + 1))) {
      u32 id = std::exchange(rest, rest / size) % size;
      if (processor.packsInvocationIDs)
        wave.getVector(0, lane) |= id << 10 * dimension;
      else
        wave.getVector(dimension, lane) = id;
    }
  }
}

std::vector<Wave> Dispatch::startGroup(Extent id) {
  constexpr u32 scratchSpacing = 2 * 64 * maxPrivateSize;
  memory.map(localAperture, {"local memory", garbage.makeBytes(localSize)});
  std::vector<Wave> waves;
  for (unsigned index : seq(divideCeil(getGroupSize(), waveSize))) {
    // No wave has offset zero, so each must add its own.
    u32 scratchOffset = (index + 1) * scratchSpacing;
    memory.map(scratchBase + scratchOffset,
               {"the wave's scratch memory",
                garbage.makeBytes(privateSize * waveSize)});
    Wave &wave = waves.emplace_back(createWave());
    setUserRegisters(wave);
    setSystemRegisters(wave, id, index, scratchOffset);
    setInvocationIDs(wave, index);
  }
  return waves;
}
