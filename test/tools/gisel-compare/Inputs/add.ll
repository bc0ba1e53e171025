target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %a = load <3 x i32>, ptr addrspace(1) %in, align 4
  %r = add <3 x i32> %a, <i32 1, i32 1, i32 1>
  store <3 x i32> %r, ptr addrspace(1) %out, align 4
  ret void
}
