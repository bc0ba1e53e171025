//===- CrossLane.cpp - Instructions that move data between lanes ----------===//

#include "mlir-gisel/execute/InstructionSet.h"

using namespace llvm;
using namespace gisel::execute;

static u32 readWord(Wave &wave, const Operand &operand, unsigned lane = 0) {
  return wave.read(operand, Codec<u32>::format, lane);
}

/// Writes `compute(lane)` to each active lane, once all have been computed.
static void writeLanes(Wave &wave, const Operand &target,
                       function_ref<u64(unsigned)> compute) {
  Lanes values;
  for (unsigned lane : wave.getActiveLanes())
    values[lane] = compute(lane);
  for (unsigned lane : wave.getActiveLanes())
    wave.write(target, values[lane], lane);
}

static void addSingleLanes(InstructionSet &set) {
  set.addAction(
      "v_readfirstlane_b32", [](Wave &wave, const Instruction &instr) {
        u64 exec = wave.getExec();
        wave.write(instr[0],
                   readWord(wave, instr[1], exec ? countr_zero(exec) : 0));
      });
  set.addAction("v_readlane_b32", [](Wave &wave, const Instruction &instr) {
    wave.write(instr[0],
               readWord(wave, instr[1], readWord(wave, instr[2]) % wave.size));
  });
  set.addAction("v_writelane_b32", [](Wave &wave, const Instruction &instr) {
    wave.write(instr[0], readWord(wave, instr[1]),
               readWord(wave, instr[2]) % wave.size);
  });
  auto countBelow = [](unsigned firstLane) {
    return [=](Wave &wave, const Instruction &instr) {
      writeLanes(wave, instr[0], [&](unsigned lane) {
        u32 below = maskTrailingOnes<u64>(lane) >> firstLane;
        return popcount(readWord(wave, instr[1], lane) & below) +
               readWord(wave, instr[2], lane);
      });
    };
  };
  set.addAction("v_mbcnt_lo_u32_b32", countBelow(0));
  set.addAction("v_mbcnt_hi_u32_b32", countBelow(32));
}

/// Moves within a lane that no meaning can describe.
static void addExchanges(InstructionSet &set) {
  auto swap = [](u32 mask) {
    return [=](Wave &wave, const Instruction &instr) {
      for (unsigned lane : wave.getActiveLanes()) {
        u32 &a = wave.getWord(instr[0], 0, lane),
            &b = wave.getWord(instr[1], 0, lane);
        u32 difference = (a >> instr[0].shift ^ b >> instr[1].shift) & mask;
        a ^= difference << instr[0].shift;
        b ^= difference << instr[1].shift;
      }
    };
  };
  set.addAction("v_swap_b32", swap(~0U));
  set.addAction("v_swap_b16", swap(0xffff));
  set.addAction("v_pk_mov_b32", [](Wave &wave, const Instruction &instr) {
    writeLanes(wave, instr[0], [&](unsigned lane) {
      auto select = [&](unsigned index) {
        const Operand &source = instr[1 + index];
        u64 pair = source.isRegister() ? wave.read(source, lane)
                                       : readWord(wave, source);
        return Lo_32(pair >> 32 * (instr.selectLow >> index & 1));
      };
      return Make_64(select(1), select(0));
    });
  });
}

static void addPermutations(InstructionSet &set) {
  auto permuteRows = [](unsigned otherRow) {
    return [=](Wave &wave, const Instruction &instr) {
      u64 choices = Make_64(readWord(wave, instr[3]), readWord(wave, instr[2]));
      bool readsInactive = instr.selectLow & 1, fills = instr.selectLow & 2;
      writeLanes(wave, instr[0], [&](unsigned lane) {
        unsigned from =
            ((lane & ~15) ^ otherRow) | (choices >> 4 * (lane & 15) & 15);
        if (readsInactive || wave.isActive(from))
          return readWord(wave, instr[1], from);
        return fills ? 0 : readWord(wave, instr[0], lane);
      });
    };
  };
  set.addAction("v_permlane16_b32", permuteRows(0));
  set.addAction("v_permlanex16_b32", permuteRows(16));
  set.addAction("v_permlane64_b32", [](Wave &wave, const Instruction &instr) {
    if (wave.size == 64)
      writeLanes(wave, instr[0], [&](unsigned lane) {
        return readWord(wave, instr[1], lane ^ 32);
      });
  });
}

/// The lane that `lane` addresses. gfx10 and gfx11 stay in a half of the wave.
static unsigned getAddressedLane(Wave &wave, const Instruction &instr,
                                 unsigned lane) {
  unsigned span =
      is_contained({10, 11}, wave.processor.generation) ? 32 : wave.size;
  return alignDown(lane, span) +
         (readWord(wave, instr[1], lane) + instr.offset) / 4 % span;
}

/// These go through local memory's crossbar. An inactive lane sends zero.
static void addCrossbar(InstructionSet &set) {
  set.addAction("ds_bpermute_b32", [](Wave &wave, const Instruction &instr) {
    writeLanes(wave, instr[0], [&](unsigned lane) {
      unsigned from = getAddressedLane(wave, instr, lane);
      return wave.isActive(from) ? readWord(wave, instr[2], from) : 0;
    });
  });
  set.addAction("ds_permute_b32", [](Wave &wave, const Instruction &instr) {
    Lanes received = {};
    for (unsigned lane : wave.getActiveLanes())
      received[getAddressedLane(wave, instr, lane)] =
          readWord(wave, instr[2], lane);
    writeLanes(wave, instr[0], [&](unsigned lane) { return received[lane]; });
  });
  set.addAction("ds_swizzle_b32", [](Wave &wave, const Instruction &instr) {
    unsigned code = instr.immediate;
    if (code >= 0xc000)
      return wave.fail("the modes that rotate and transform are not supported");
    writeLanes(wave, instr[0], [&](unsigned lane) {
      unsigned from =
          code & 0x8000
              ? (lane & ~3) | (code >> 2 * (lane & 3) & 3)
              : (lane & 32) | ((((lane & code) | code >> 5) ^ code >> 10) & 31);
      return wave.isActive(from) ? readWord(wave, instr[1], from) : 0;
    });
  });
}

void gisel::execute::addCrossLane(InstructionSet &set) {
  addSingleLanes(set);
  addExchanges(set);
  addPermutations(set);
  addCrossbar(set);
}
