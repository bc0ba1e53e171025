//===- Accesses.cpp - Loads, stores and atomics ---------------------------===//

#include "mlir-gisel/execute/Addressing.h"
#include "mlir-gisel/execute/InstructionSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <cmath>

using namespace llvm;
using namespace gisel::execute;

namespace {
/// What a load or store moves.
struct Transfer {
  enum Part : u8 { Whole, LowHalf, HighHalf };

  /// The ends of the names that stand for it.
  StringLiteral suffixes;
  unsigned size;
  Part part = Whole;
  bool isSigned = false;
};
} // namespace

constexpr Transfer transfers[] = {
    {"ubyte u8 byte b8", 1},
    {"sbyte i8", 1, Transfer::Whole, true},
    {"ushort u16 short b16", 2},
    {"sshort i16", 2, Transfer::Whole, true},
    {"dword b32", 4},
    {"dwordx2 b64", 8},
    {"dwordx3 b96", 12},
    {"dwordx4 b128", 16},
    {"dwordx8 b256", 32},
    {"dwordx16 b512", 64},
    {"ubyte_d16 u8_d16 d16_u8", 1, Transfer::LowHalf},
    {"sbyte_d16 i8_d16 d16_i8", 1, Transfer::LowHalf, true},
    {"short_d16 u16_d16 d16_b16", 2, Transfer::LowHalf},
    {"ubyte_d16_hi u8_d16_hi d16_hi_u8 byte_d16_hi b8_d16_hi d16_hi_b8", 1,
     Transfer::HighHalf},
    {"sbyte_d16_hi i8_d16_hi d16_hi_i8", 1, Transfer::HighHalf, true},
    {"short_d16_hi u16_d16_hi b16_d16_hi d16_hi_b16", 2, Transfer::HighHalf},
};

using Bytes = std::array<u8, 64>;

static void load(Wave &wave, const Address &address, const Transfer &transfer,
                 const Operand &target, unsigned lane) {
  Bytes bytes = {};
  address.load(wave, MutableArrayRef(bytes).take_front(transfer.size));
  for (unsigned at = 0; at < transfer.size; at += 4) {
    u32 value = support::endian::read32le(&bytes[at]);
    if (transfer.isSigned)
      value = SignExtend32(value, 8 * transfer.size);
    u32 &word = wave.getWord(target, at / 4, lane);
    u32 kept = wave.processor.loadsWholeRegisters ? 0 : word;
    word = transfer.part == Transfer::Whole     ? value
           : transfer.part == Transfer::LowHalf ? (kept & ~0xffff) | u16(value)
                                                : u16(kept) | value << 16;
  }
}

static void store(Wave &wave, const Address &address, const Transfer &transfer,
                  const Operand &source, unsigned lane) {
  Bytes bytes = {};
  for (unsigned at = 0; at < transfer.size; at += 4)
    support::endian::write32le(&bytes[at],
                               wave.getWord(source, at / 4, lane) >>
                                   (transfer.part == Transfer::HighHalf) * 16);
  address.store(wave, ArrayRef(bytes).take_front(transfer.size));
}

/// The names that each of `verbs` makes with each of `suffixes`.
static std::string combine(const Segment &segment, StringRef verbs,
                           StringRef suffixes) {
  SmallVector<std::string> names;
  for (StringRef verb : split(verbs, ' '))
    for (StringRef suffix : split(suffixes, ' '))
      names.push_back((segment.prefix + verb + suffix).str());
  return join(names, " ");
}

static void addLoadAndStore(InstructionSet &set, const Segment &segment,
                            const Transfer &transfer) {
  set.addAction(combine(segment, "load_ read_", transfer.suffixes),
                [&](Wave &wave, const Instruction &instr) {
                  for (unsigned lane : wave.getActiveLanes())
                    load(wave, segment.locate(wave, instr, 1, lane), transfer,
                         instr[0], lane);
                });
  set.addAction(combine(segment, "store_ write_", transfer.suffixes),
                [&](Wave &wave, const Instruction &instr) {
                  unsigned first = segment.hasDataFirst;
                  for (unsigned lane : wave.getActiveLanes())
                    store(wave, segment.locate(wave, instr, first, lane),
                          transfer, instr[1 - first], lane);
                });
}

static void addScalarLoad(InstructionSet &set, const Segment &segment,
                          const Transfer &transfer) {
  set.addAction(combine(segment, "load_", transfer.suffixes),
                [&](Wave &wave, const Instruction &instr) {
                  Address address = segment.locate(wave, instr, 1, /*lane=*/0);
                  // The scalar cache ignores the low bits.
                  address.offset =
                      alignDown(address.offset, std::min(transfer.size, 4U));
                  load(wave, address, transfer, instr[0], /*lane=*/0);
                });
}

/// Local memory's instructions with two offsets, in units of `step` elements.
static void addPairs(InstructionSet &set, const Transfer &transfer,
                     StringRef form, unsigned step) {
  auto locate = [&transfer, step](Wave &wave, const Instruction &instr,
                                  unsigned first, unsigned lane) {
    auto at = [&](i64 offset) {
      return Address{localAperture, Lo_32(wave.read(instr[first], lane) +
                                          offset * step * transfer.size)};
    };
    return std::pair(at(instr.offset), at(instr.secondOffset));
  };
  set.addAction(combine(localSegment, spell("read2#_ load_2addr#_", form),
                        transfer.suffixes),
                [&transfer, locate](Wave &wave, const Instruction &instr) {
                  Operand upper = instr[0];
                  upper.index += transfer.size / 4;
                  for (unsigned lane : wave.getActiveLanes()) {
                    auto [low, high] = locate(wave, instr, 1, lane);
                    load(wave, low, transfer, instr[0], lane);
                    load(wave, high, transfer, upper, lane);
                  }
                });
  set.addAction(combine(localSegment, spell("write2#_ store_2addr#_", form),
                        transfer.suffixes),
                [&transfer, locate](Wave &wave, const Instruction &instr) {
                  for (unsigned lane : wave.getActiveLanes()) {
                    auto [low, high] = locate(wave, instr, 0, lane);
                    store(wave, low, transfer, instr[1], lane);
                    store(wave, high, transfer, instr[2], lane);
                  }
                });
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

/// `operands` are the data, `first` is the address and `target` gets the old
/// value. Lanes take their turns in order.
static void runUpdate(Wave &wave, const Instruction &instr,
                      const Segment &segment, const Meaning &meaning,
                      unsigned first, std::array<Operand, 2> operands,
                      Operand target) {
  unsigned size = meaning.result.bits / 8;
  target.words = size / 4;
  for (unsigned lane : wave.getActiveLanes()) {
    Address address = segment.locate(wave, instr, first, lane);
    if ((address.base + address.offset) % size)
      wave.fail("an atomic access is not aligned");
    Bytes bytes = {};
    address.load(wave, MutableArrayRef(bytes).take_front(size));
    Meaning::Sources sources = {support::endian::read64le(bytes.data())};
    for (size_t index = 1; index < meaning.sources.size(); ++index)
      sources[index] = wave.read(operands[index - 1], meaning.result, lane);
    support::endian::write64le(
        bytes.data(), meaning.evaluate(sources, /*clamps=*/false).bits);
    address.store(wave, ArrayRef(bytes).take_front(size));
    wave.write(target, sources[0], lane);
  }
}

/// `meaning` gives the new value in terms of the old one and the operands.
static void addAtomic(InstructionSet &set, StringRef suffixes,
                      const Meaning &meaning) {
  for (const Segment *segment : {&globalSegment, &flatSegment, &bufferSegment})
    set.addAction(
        combine(*segment, "atomic_", suffixes),
        [=](Wave &wave, const Instruction &instr) {
          unsigned first = segment->hasDataFirst || instr.returnsValue;
          // The key of a comparison follows the data in one tuple.
          Operand data = instr[segment->hasDataFirst ? 0 : first + 1],
                  key = data;
          key.index += meaning.result.bits / 32;
          runUpdate(wave, instr, *segment, meaning, first, {data, key},
                    instr.returnsValue ? instr[0] : Operand());
        });
  for (StringRef suffix : split(suffixes, ' ')) {
    auto [verb, type] = suffix.rsplit('_');
    for (unsigned first : {0, 1})
      set.addAction("ds_" + verb + (first ? "_rtn_" : "_") + type,
                    [=](Wave &wave, const Instruction &instr) {
                      runUpdate(wave, instr, localSegment, meaning, first,
                                {instr[first + 1], instr[first + 2]},
                                first ? instr[0] : Operand());
                    });
  }
}

static u32 addHalves(u32 old, u32 a) {
  auto sum = [&](unsigned shift) -> u32 {
    return Half(Half::fromBits(old >> shift) + Half::fromBits(a >> shift))
        .toBits();
  };
  return sum(0) | sum(16) << 16;
}

// One line for each instruction reads better than the formatter's layout.
// clang-format off

/// The older names have `size` in place of '@'.
template <typename U, typename F>
static void addAtomics(InstructionSet &set, StringRef width, StringRef size) {
  using S = std::make_signed_t<U>;
  auto add = [&](StringRef names, auto function) { addAtomic(set, join(split(spell(names, width), '@'), size), Meaning(+function)); };
  add("swap@ swap_b# wrxchg_b# storexchg_b#",      [](U old, U a) { return a; });
  add("cmpswap@ cmpswap_b# cmpstore_b#",           [](U old, U a, U key) { return old == key ? a : old; });
  add("cmpst_b#",                                  [](U old, U key, U a) { return old == key ? a : old; });
  add("add@ add_u#",                               [](U old, U a) { return old + a; });
  add("sub@ sub_u#",                               [](U old, U a) { return old - a; });
  add("smin@ min_i#",                              [](S old, S a) { return std::min(old, a); });
  add("smax@ max_i#",                              [](S old, S a) { return std::max(old, a); });
  add("umin@ min_u#",                              [](U old, U a) { return std::min(old, a); });
  add("umax@ max_u#",                              [](U old, U a) { return std::max(old, a); });
  add("and@ and_b#",                               [](U old, U a) { return old & a; });
  add("or@ or_b#",                                 [](U old, U a) { return old | a; });
  add("xor@ xor_b#",                               [](U old, U a) { return old ^ a; });
  add("inc@ inc_u#",                               [](U old, U a) { return old >= a ? 0 : old + 1; });
  add("dec@ dec_u#",                               [](U old, U a) { return old == 0 || old > a ? a : old - 1; });
  add("add_f#",                                    [](F old, F a) { return old + a; });
  add("fmin@ min_f# min_num_f#",                   [](F old, F a) { return std::fmin(old, a); });
  add("fmax@ max_f# max_num_f#",                   [](F old, F a) { return std::fmax(old, a); });
}

static void addWordAtomics(InstructionSet &set) {
  addAtomic(set, "csub csub_u32 sub_clamp_u32",    Meaning(+[](u32 old, u32 a) { return old < a ? 0 : old - a; }));
  addAtomic(set, "cond_sub_u32",                   Meaning(+[](u32 old, u32 a) { return old < a ? old : old - a; }));
  addAtomic(set, "pk_add_f16",                     Meaning(addHalves));
}

// clang-format on

void gisel::execute::addAccesses(InstructionSet &set) {
  for (const Transfer &transfer : transfers) {
    for (const Segment *segment :
         {&globalSegment, &flatSegment, &scratchSegment, &bufferSegment,
          &localSegment})
      addLoadAndStore(set, *segment, transfer);
    addScalarLoad(set, scalarSegment, transfer);
    addScalarLoad(set, scalarBufferSegment, transfer);
    if (transfer.size == 4 || transfer.size == 8) {
      addPairs(set, transfer, "", 1);
      addPairs(set, transfer, "st64", 64);
      addPairs(set, transfer, "_stride64", 64);
    }
  }
  addAtomics<u32, f32>(set, "32", "");
  addAtomics<u64, f64>(set, "64", "_x2");
  addWordAtomics(set);
}
