; An i32 phi and a bool leave a loop whose exit is divergent.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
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
  %count = phi i32 [ %next, %loop ]
  %flag = phi i1 [ %odd, %loop ]
  %r = select i1 %flag, i32 %count, i32 77
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %p
  ret void
}
