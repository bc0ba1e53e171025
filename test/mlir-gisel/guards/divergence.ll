; Each lane gets its own value where lanes meet. The machine verifier passes the
; wrong code too, so these are executed.
; DEFINE: %{flags} =
; DEFINE: %{run} = gisel-opt %s -verify-machineinstrs --emit=obj %{flags} \
; DEFINE:   | gisel-run - join 8 8 out:128:- --then=uniform_leaves_loop --then=bool_leaves_loop --then=scalar_bool_skips \
; DEFINE:   | od -An -v -td4 -w32

; REDEFINE: %{flags} = -mcpu=gfx1100
; RUN: %{run} | FileCheck %s
; REDEFINE: %{flags} = -mcpu=gfx90a -O0
; RUN: %{run} | FileCheck %s

; REDEFINE: %{flags} = -mcpu=gfx1100 %without=lowerDivergence
; RUN: %{run} | not FileCheck %s
; REDEFINE: %{flags} = -mcpu=gfx1100 %unimproved
; RUN: %{run} | FileCheck %s
; REDEFINE: %{flags} = -mcpu=gfx1100 %unimproved,keepScalarsInLoops
; RUN: %{run} | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@first = addrspace(4) externally_initialized constant i32 5
@later = addrspace(4) externally_initialized constant i32 6

; Both values are uniform, but each lane picks its own.
; CHECK: 6 6 6 5 5 5 5 5
define amdgpu_kernel void @join(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %first = load i32, ptr addrspace(4) @first
  %low = icmp ult i32 %id, 3
  br i1 %low, label %then, label %done
then:
  store volatile i32 0, ptr addrspace(1) %place
  %later = load i32, ptr addrspace(4) @later
  br label %done
done:
  %r = phi i32 [ %first, %entry ], [ %later, %then ]
  store i32 %r, ptr addrspace(1) %place
  ret void
}

; %v is uniform inside the loop, but lanes leave in different trips.
; CHECK-NEXT: 5 6 6 6 5 6 6 6
define amdgpu_kernel void @uniform_leaves_loop(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = load i32, ptr addrspace(4) @first
  %later = load i32, ptr addrspace(4) @later
  %trips = and i32 %id, 3
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %first, %entry ], [ %later, %loop ]
  %next = add i32 %n, 1
  %more = icmp ult i32 %n, %trips
  br i1 %more, label %loop, label %done
done:
  %place = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %v, ptr addrspace(1) %place
  ret void
}

; CHECK-NEXT: 77 2 77 4 77 2 77 4
define amdgpu_kernel void @bool_leaves_loop(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %trips = and i32 %id, 3
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %odd = phi i1 [ false, %entry ], [ %flip, %loop ]
  %flip = xor i1 %odd, true
  %next = add i32 %n, 1
  %more = icmp ult i32 %n, %trips
  br i1 %more, label %loop, label %done
done:
  %r = select i1 %odd, i32 %next, i32 77
  %place = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %r, ptr addrspace(1) %place
  ret void
}

; The lanes that skip the branch keep a bool from the scalar unit.
; CHECK-NEXT: 0 1 0 1 1 1 1 1
define amdgpu_kernel void @scalar_bool_skips(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr [8 x i32], ptr addrspace(1) %out, i32 3, i32 %id
  %first = load i32, ptr addrspace(4) @first
  %yes = icmp eq i32 %first, 5
  %low = icmp ult i32 %id, 3
  br i1 %low, label %then, label %done
then:
  store volatile i32 0, ptr addrspace(1) %place
  %one = icmp eq i32 %id, 1
  br label %done
done:
  %flag = phi i1 [ %yes, %entry ], [ %one, %then ]
  %r = zext i1 %flag to i32
  store i32 %r, ptr addrspace(1) %place
  ret void
}

; On gfx1100 a trap is a way out of the loop, but no lane is lost on it.
define void @trap_in_loop(i32 %trips, i32 %bad) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %latch ]
  %fails = icmp eq i32 %n, %bad
  br i1 %fails, label %trap, label %latch
trap:
  call void @llvm.trap()
  br label %latch
latch:
  %next = add i32 %n, 1
  %more = icmp ult i32 %n, %trips
  br i1 %more, label %loop, label %done
done:
  ret void
}
