; A vector that dies in both arms of a divergent branch inside a switch.
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=obj -o %t.o
; RUN: %{compile}
; RUN: %exits 4 %{compile} %without=refreshLiveness 2>&1 | FileCheck %s

; CHECK: LiveVariables: Block should not be in AliveBlocks

target triple = "amdgcn-amd-amdhsa"

declare <4 x float> @produce()

define <4 x float> @f(i32 %mode) {
entry:
  %v = call <4 x float> @produce()
  %first = extractelement <4 x float> %v, i64 0
  switch i32 %mode, label %done [
    i32 0, label %nothing
    i32 1, label %choose
  ]
nothing:
  br label %done
choose:
  %positive = fcmp ogt float %first, 0.0
  br i1 %positive, label %middle, label %front
middle:
  %one = insertelement <4 x float> %v, float 0.0, i64 1
  %two = insertelement <4 x float> %one, float 0.0, i64 2
  br label %chosen
front:
  %zero = insertelement <4 x float> %v, float 0.0, i64 0
  br label %chosen
chosen:
  %either = phi <4 x float> [ %two, %middle ], [ %zero, %front ]
  %cleared = insertelement <4 x float> %either, float 0.0, i64 0
  br label %done
done:
  %r = phi <4 x float> [ zeroinitializer, %nothing ], [ %cleared, %chosen ], [ %v, %entry ]
  ret <4 x float> %r
}
