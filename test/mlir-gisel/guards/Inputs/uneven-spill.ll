; The last two of six registers are spilled just past the range of an offset.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
  %room = alloca [4068 x i8], align 4, addrspace(5)
  store volatile i8 0, ptr addrspace(5) %room
  %words = load volatile <6 x i32>, ptr addrspace(1) %in, align 4
  %tuple = call <6 x i32> asm sideeffect "", "=v,0"(<6 x i32> %words)
  br label %next

next:
  %same = call <6 x i32> asm sideeffect "", "=v,0"(<6 x i32> %tuple)
  store <6 x i32> %same, ptr addrspace(1) %out, align 4
  ret void
}

attributes #0 = { nounwind }
