; Adds two packed vectors of three 24-bit lanes. No register holds such a type,
; and no instruction loads nine bytes.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @sum(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr [18 x i8], ptr addrspace(1) %in, i32 %id
  %y.at = getelementptr i8, ptr addrspace(1) %x.at, i32 9
  %x = load <3 x i24>, ptr addrspace(1) %x.at, align 1
  %y = load <3 x i24>, ptr addrspace(1) %y.at, align 1
  %sum = add <3 x i24> %x, %y
  %sum.at = getelementptr [9 x i8], ptr addrspace(1) %out, i32 %id
  store <3 x i24> %sum, ptr addrspace(1) %sum.at, align 1
  ret void
}
