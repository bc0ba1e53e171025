; Each piece of a split op has the op's location, also after a trip through a
; .mlir file. A variable whose value is split is described in fragments.
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=mir | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=gmir | gisel-opt -x mlir --emit=mir | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=asm | FileCheck %s --check-prefix=ASM

; CHECK: ![[PLACE:[0-9]+]] = !DILocation(line: 3, column: 9
; CHECK: DBG_VALUE %{{[0-9]+}}(s32), $noreg
; CHECK: G_UADDO {{.*}}, debug-location ![[PLACE]]
; CHECK-COUNT-2: G_UADDE {{.*}}, debug-location ![[PLACE]]
; CHECK-DAG: DBG_VALUE %{{[0-9]+}}(s32), $noreg, {{.*}}(DW_OP_LLVM_fragment, 0, 32)
; CHECK-DAG: DBG_VALUE %{{[0-9]+}}(s32), $noreg, {{.*}}(DW_OP_LLVM_fragment, 32, 32)
; CHECK-DAG: DBG_VALUE %{{[0-9]+}}(s32), $noreg, {{.*}}(DW_OP_LLVM_fragment, 64, 32)

; ASM: .loc 1 3 9
; ASM: v_add_co_u32

target triple = "amdgcn-amd-amdhsa"

define i96 @f(i96 %x, i96 %y, i32 %z) !dbg !3 {
    #dbg_value(i32 %z, !5, !DIExpression(), !7)
  store volatile i32 %z, ptr addrspace(3) null, !dbg !7
  %sum = add i96 %x, %y, !dbg !7
    #dbg_value(i96 %sum, !6, !DIExpression(), !7)
  ret i96 %sum, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "z", scope: !3, type: !8)
!6 = !DILocalVariable(name: "sum", scope: !3, type: !9)
!7 = !DILocation(line: 3, column: 9, scope: !3)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DIBasicType(name: "wide", size: 96, encoding: DW_ATE_signed)
