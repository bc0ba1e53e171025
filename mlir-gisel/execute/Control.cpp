//===- Control.cpp - Branches, masks, barriers and hardware state ---------===//

#include "mlir-gisel/execute/InstructionSet.h"

using namespace llvm;
using namespace gisel::execute;

static void addBranches(InstructionSet &set) {
  auto add = [&](StringRef name, bool (*isTaken)(Wave &)) {
    set.addAction(name, [=](Wave &wave, const Instruction &instr) {
      if (isTaken(wave))
        wave.pc += 4 * i16(instr.immediate);
    });
  };
  add("s_branch", [](Wave &wave) { return true; });
  add("s_cbranch_scc0", [](Wave &wave) { return !wave.scc; });
  add("s_cbranch_scc1", [](Wave &wave) { return wave.scc; });
  add("s_cbranch_execz", [](Wave &wave) { return wave.getExec() == 0; });
  add("s_cbranch_execnz", [](Wave &wave) { return wave.getExec() != 0; });
  add("s_cbranch_vccz",
      [](Wave &wave) { return wave.read(wave.getMaskRegister(VCC)) == 0; });
  add("s_cbranch_vccnz",
      [](Wave &wave) { return wave.read(wave.getMaskRegister(VCC)) != 0; });

  set.addAction("s_getpc_b64", [](Wave &wave, const Instruction &instr) {
    wave.write(instr[0], wave.pc);
  });
  set.addAction("s_setpc_b64", [](Wave &wave, const Instruction &instr) {
    wave.pc = wave.read(instr[0]);
  });
  set.addAction("s_swappc_b64", [](Wave &wave, const Instruction &instr) {
    wave.write(instr[0], std::exchange(wave.pc, wave.read(instr[1])));
  });
  set.addAction("s_endpgm",
                [](Wave &wave, const Instruction &) { wave.hasEnded = true; });
  set.addAction("s_trap s_sethalt", [](Wave &wave, const Instruction &) {
    wave.fail("the kernel traps");
  });
}

/// The instructions that combine a source with `exec`, and write `exec`.
static void addMaskUpdates(InstructionSet &set) {
  auto add = [&](StringRef names, u64 (*combine)(u64 source, u64 exec)) {
    for (StringRef form :
         {"saveexec_b32", "saveexec_b64", "wrexec_b32", "wrexec_b64"})
      set.addAction(spell(names, form), [=](Wave &wave,
                                            const Instruction &instr) {
        Operand exec = Operand::makeScalar(Exec, form.ends_with("64") ? 2 : 1);
        u64 old = wave.read(exec);
        wave.write(exec, combine(wave.read(instr[1]), old));
        wave.scc = wave.read(exec) != 0;
        wave.write(instr[0], form.starts_with("save") ? old : wave.read(exec));
      });
  };
  add("s_and_#", [](u64 a, u64 exec) { return a & exec; });
  add("s_or_#", [](u64 a, u64 exec) { return a | exec; });
  add("s_xor_#", [](u64 a, u64 exec) { return a ^ exec; });
  add("s_nand_#", [](u64 a, u64 exec) { return ~(a & exec); });
  add("s_nor_#", [](u64 a, u64 exec) { return ~(a | exec); });
  add("s_xnor_#", [](u64 a, u64 exec) { return ~(a ^ exec); });
  add("s_andn1_# s_and_not0_#", [](u64 a, u64 exec) { return ~a & exec; });
  add("s_andn2_# s_and_not1_#", [](u64 a, u64 exec) { return a & ~exec; });
  add("s_orn1_# s_or_not0_#", [](u64 a, u64 exec) { return ~a | exec; });
  add("s_orn2_# s_or_not1_#", [](u64 a, u64 exec) { return a | ~exec; });
}

static void addBarriers(InstructionSet &set) {
  set.addAction("s_barrier", [](Wave &wave, const Instruction &) {
    wave.barriersAwaited = ++wave.barriersSignalled;
  });
  set.addAction("s_barrier_signal", [](Wave &wave, const Instruction &instr) {
    if (i32(wave.read(instr[0])) != -1)
      wave.fail("only the barrier of the whole group is supported");
    ++wave.barriersSignalled;
  });
  set.addAction("s_barrier_wait", [](Wave &wave, const Instruction &) {
    wave.barriersAwaited = wave.barriersSignalled;
  });
}

namespace {
/// The part of a hardware register that an instruction names.
struct HardwareField {
  HardwareField(Wave &wave, u16 code)
      : word(find(wave, code & 63)), shift(code >> 6 & 31),
        mask(maskTrailingOnes<u32>((code >> 11) + 1) << shift) {}

  u32 read() const { return (word & mask) >> shift; }
  void write(u32 value) { word = (word & ~mask) | (value << shift & mask); }

private:
  static u32 &find(Wave &wave, unsigned id) {
    constexpr unsigned modeID = 1, flatScratchID = 20;
    if (id == flatScratchID || id == flatScratchID + 1)
      return wave.getScalar(FlatScratch + id - flatScratchID);
    if (id != modeID)
      wave.fail("this hardware register is not supported");
    return wave.mode;
  }

  u32 &word;
  unsigned shift;
  u32 mask;
};
} // namespace

static void addHardwareState(InstructionSet &set) {
  set.addAction("s_getreg_b32", [](Wave &wave, const Instruction &instr) {
    wave.write(instr[0], HardwareField(wave, instr.immediate).read());
  });
  set.addAction("s_setreg_b32 s_setreg_imm32_b32",
                [](Wave &wave, const Instruction &instr) {
                  HardwareField(wave, instr.immediate)
                      .write(
                          wave.read(instr[1], Codec<u32>::format, /*lane=*/0));
                });
  auto setMode = [](ModeBit shift) {
    return [=](Wave &wave, const Instruction &instr) {
      wave.mode = (wave.mode & ~(15 << shift)) | (instr.immediate & 15)
                                                     << shift;
    };
  };
  set.addAction("s_round_mode", setMode(RoundingShift));
  set.addAction("s_denorm_mode", setMode(DenormalShift));
  set.addAction("s_memtime s_memrealtime",
                [](Wave &wave, const Instruction &instr) {
                  wave.write(instr[0], wave.time);
                });
}

/// The moves whose registers M0 offsets. An index beyond the last register is
/// no fault, because the compiler may evaluate an access that is never used.
static void addIndexedMoves(InstructionSet &set) {
  auto move = [](bool indexesSource, bool indexesTarget) {
    return [=](Wave &wave, const Instruction &instr) {
      auto locate = [&](Operand operand, bool isIndexed) {
        operand.index += isIndexed ? std::min(wave.getScalar(M0), 1024U) : 0;
        return !isIndexed || wave.hasRegisters(operand) ? operand : Operand();
      };
      Operand target = locate(instr[0], indexesTarget),
              source = locate(instr[1], indexesSource);
      Format format =
          target.words == 2 ? Codec<u64>::format : Codec<u32>::format;
      if (instr[0].kind == Operand::Scalar)
        return wave.write(target, wave.read(source, format, /*lane=*/0));
      for (unsigned lane : wave.getActiveLanes())
        wave.write(target, wave.read(source, format, lane), lane);
    };
  };
  set.addAction("s_movrels_b32 s_movrels_b64 v_movrels_b32", move(true, false));
  set.addAction("s_movreld_b32 s_movreld_b64 v_movreld_b32", move(false, true));
  set.addAction("v_movrelsd_b32", move(true, true));

  set.addAction("s_set_gpr_idx_on", [](Wave &wave, const Instruction &instr) {
    u32 &m0 = wave.getScalar(M0);
    m0 = (m0 & ~0xf0ff) | u8(wave.read(instr[0])) |
         (instr.immediate >> 8 & 15) << 12;
    wave.isIndexing = true;
  });
  set.addAction("s_set_gpr_idx_off", [](Wave &wave, const Instruction &) {
    wave.isIndexing = false;
  });
}

void gisel::execute::addControl(InstructionSet &set) {
  addBranches(set);
  addMaskUpdates(set);
  addBarriers(set);
  addHardwareState(set);
  addIndexedMoves(set);
  // Each instruction completes before the next starts, and there are no caches.
  set.addAction(
      "s_nop v_nop s_sleep s_setprio s_clause s_delay_alu s_sendmsg "
      "s_inst_prefetch s_set_inst_prefetch_distance s_prefetch_data "
      "s_prefetch_inst s_waitcnt s_waitcnt_vscnt s_waitcnt_vmcnt "
      "s_waitcnt_lgkmcnt s_waitcnt_expcnt s_waitcnt_depctr s_wait_alu "
      "s_wait_loadcnt s_wait_storecnt s_wait_dscnt s_wait_kmcnt s_wait_expcnt "
      "s_wait_samplecnt s_wait_bvhcnt s_wait_loadcnt_dscnt "
      "s_wait_storecnt_dscnt s_dcache_inv s_dcache_wb s_gl1_inv buffer_inv "
      "buffer_invl2 buffer_wbl2 buffer_wbinvl1 buffer_wbinvl1_vol "
      "buffer_gl0_inv buffer_gl1_inv global_inv global_wb global_wbinv",
      nullptr);
}
