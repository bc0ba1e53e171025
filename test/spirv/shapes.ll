; RUN: gisel-opt %s -mtriple=spirv-unknown-vulkan1.3-compute --emit=asm | FileCheck %s --check-prefixes=CHECK,SHADER
; RUN: gisel-opt %s -mtriple=spirv64 --emit=asm | FileCheck %s --check-prefixes=CHECK,KERNEL
; RUN: gisel-opt %s -mtriple=spirv32 --emit=obj | spirv-val

; CHECK-DAG: [[PAIR:%_struct_[0-9]+]] = OpTypeStruct %uint %ushort{{$}}
; CHECK-DAG: [[PAIR_FUNCTION:%[0-9]+]] = OpTypeFunction [[PAIR]] [[PAIR]]{{$}}
; SHADER-DAG: [[ODD:%_struct_[0-9]+]] = OpTypeStruct %uint %v4bool %bool %ushort{{$}}
; SHADER-DAG: [[ODD_FUNCTION:%[0-9]+]] = OpTypeFunction [[ODD]] %uint %v4bool %bool %ushort{{$}}

; CHECK-LABEL: %add = OpFunction
; CHECK: OpLabel
; SHADER-NEXT: OpFAdd %v4float
; SHADER-NEXT: OpFAdd %v4float
; SHADER-NEXT: OpFAdd %v4float
; SHADER-NEXT: OpFAdd %v4float
; SHADER-NEXT: OpCompositeConstruct
; KERNEL-NEXT: OpFAdd %v16float
; CHECK-NEXT: OpReturnValue
define <16 x float> @add(<16 x float> %a, <16 x float> %b) {
  %r = fadd <16 x float> %a, %b
  ret <16 x float> %r
}

; CHECK-LABEL: %transpose = OpFunction
; CHECK-NOT: OpCompositeExtract
; CHECK: OpVectorShuffle
; CHECK-NOT: OpCompositeExtract
; CHECK: OpReturnValue
define <16 x float> @transpose(<16 x float> %a) {
  %r = call <16 x float> @llvm.matrix.transpose(<16 x float> %a, i32 4, i32 4)
  ret <16 x float> %r
}

; CHECK-LABEL: %pair =
; CHECK-SAME: OpFunction [[PAIR]] None [[PAIR_FUNCTION]]
define { i32, i16 } @pair({ i32, i16 } %s) {
  %x = extractvalue { i32, i16 } %s, 0
  %y = add i32 %x, 1
  %r = insertvalue { i32, i16 } %s, i32 %y, 0
  ret { i32, i16 } %r
}

; CHECK-LABEL: %odd_members =
; SHADER-SAME: OpFunction [[ODD]] None [[ODD_FUNCTION]]
define { i24, <5 x i1>, bfloat } @odd_members({ i24, <5 x i1>, bfloat } %s) {
  ret { i24, <5 x i1>, bfloat } %s
}

; CHECK-LABEL: %odd_lanes = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpIMul %v4uint
; CHECK-NEXT: OpIMul %v3uint
; CHECK-NEXT: OpCompositeConstruct
define <7 x i24> @odd_lanes(<7 x i24> %a, <7 x i24> %b) {
  %r = mul <7 x i24> %a, %b
  ret <7 x i24> %r
}

; A shuffle with both kinds of user.
; CHECK-LABEL: %both = OpFunction
; CHECK: [[A:%[0-9]+]] = OpFunctionParameter
; CHECK: OpLabel
; CHECK-NEXT: [[LOW:%[0-9]+]] = OpVectorShuffle %v4float
; CHECK-NEXT: OpFMul %v4float [[LOW]] [[LOW]]
; CHECK-NEXT: OpCompositeExtract %float [[A]] 3
; CHECK-NEXT: OpCompositeConstruct
define { <4 x float>, float } @both(<8 x float> %a) {
  %s = shufflevector <8 x float> %a, <8 x float> poison, <6 x i32> <i32 7, i32 0, i32 3, i32 2, i32 1, i32 6>
  %lane = extractelement <6 x float> %s, i32 2
  %square = fmul <6 x float> %s, %s
  %low = call <4 x float> @llvm.vector.extract(<6 x float> %square, i64 0)
  %x = insertvalue { <4 x float>, float } poison, <4 x float> %low, 0
  %r = insertvalue { <4 x float>, float } %x, float %lane, 1
  ret { <4 x float>, float } %r
}

; CHECK-LABEL: %straight_line = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpIMul
; CHECK-NEXT: OpIAdd
; CHECK-NEXT: OpReturnValue
define i32 @straight_line(i32 %a) {
entry:
  br label %first
second:
  %y = phi i32 [ %x, %first ]
  %again = mul i32 %a, %a
  %r = add i32 %y, %again
  ret i32 %r
first:
  %x = mul i32 %a, %a
  br label %second
}
