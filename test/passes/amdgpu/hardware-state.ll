; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=asm | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: environment:
; CHECK: s_getreg_b32 {{.*}}, hwreg(HW_REG_MODE, 0, 23)
; CHECK: s_getreg_b32 {{.*}}, hwreg(HW_REG_TRAPSTS, 0, 5)
; CHECK: s_setreg_b32 hwreg(HW_REG_MODE, 0, 23)
; CHECK: s_setreg_b32 hwreg(HW_REG_TRAPSTS, 0, 5)
define i64 @environment(i64 inreg %new) {
  %old = call i64 @llvm.get.fpenv()
  call void @llvm.set.fpenv(i64 %new)
  ret i64 %old
}

; CHECK-LABEL: named_register:
; CHECK: v_mov_b32_e32 v0, exec_lo
define i32 @named_register() {
  %r = call i32 @llvm.read_register(metadata !{!"exec_lo"})
  ret i32 %r
}

; All steps whose result can be denormal lie between the two changes of mode.
; CHECK-LABEL: flushing_division:
; CHECK: s_denorm_mode 15
; CHECK-COUNT-6: v_{{fma|fmac|mul}}_f32
; CHECK: s_denorm_mode 12
; CHECK: v_div_fmas_f32
define float @flushing_division(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = fdiv float %x, %y
  ret float %r
}

; CHECK-LABEL: rounding:
; CHECK: s_getreg_b32 {{.*}}, hwreg(HW_REG_MODE, 0, 4)
; CHECK: s_setreg_b32 hwreg(HW_REG_MODE, 0, 4)
define i32 @rounding(i32 inreg %new) {
  %old = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 %new)
  ret i32 %old
}

; C's "towards zero" is 3 in both halves of the field.
; CHECK-LABEL: truncating:
; CHECK: {{s_round_mode 0xf|s_setreg_imm32_b32 hwreg.HW_REG_MODE, 0, 4., 0x[0-9a-f]*f$}}
define void @truncating() {
  call void @llvm.set.rounding(i32 0)
  ret void
}
