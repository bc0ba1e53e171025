; Calls that spell an instruction, and a table that is too long for one.

; RUN: python3 -c 'print("@long = addrspace(2) constant [70000 x i8] c\"" + "abcdefg" * 10000 + "\"")' > %t.table && cat %s %t.table > %t.ll
; RUN: gisel-opt %t.ll --emit=obj -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=__spirv
; RUN: %if opencl %{ sed '/^; IMAGES/,/^}/d; /^define.*@vote/,/^}/d' %t.ll | gisel-opt --emit=obj -o %t.spv && %pack %t.index I 69998 && \
; RUN:   gisel-run-opencl %t.spv last 1 1 out:4:%t.out value:%t.index && %words %t.out | grep -w 102 %}

target triple = "spirv64-unknown-unknown"

define spir_kernel void @last(ptr addrspace(1) %out, i32 %index) {
  %at = getelementptr i8, ptr addrspace(2) @long, i32 %index
  %byte = load i8, ptr addrspace(2) %at
  %word = zext i8 %byte to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; IMAGES that are spelled as pointers get their types from the mangled name.
; CHECK: [[IMAGE:%[0-9]+]] = OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly
; CHECK: OpFunctionParameter [[IMAGE]]
; CHECK: OpSampledImage
; CHECK: OpImageSampleExplicitLod
define spir_kernel void @sample(ptr addrspace(1) %image, ptr addrspace(2) %sampler, ptr addrspace(1) %out) {
  %both = call ptr @_Z20__spirv_SampledImage20ocl_image2d_array_ro11ocl_sampler(ptr addrspace(1) %image, ptr addrspace(2) %sampler)
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(ptr %both, <4 x i32> zeroinitializer, i32 2, float 0.0)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}

; A predicate may be spelled as an integer.
; CHECK: OpGroupNonUniformBallot %v4uint
; CHECK: OpGroupNonUniformBallotBitExtract %bool
define spir_func i32 @vote(i32 %own) {
  %all = call <4 x i32> @__spirv_GroupNonUniformBallot(i32 3, i32 %own)
  %second = call i32 @__spirv_GroupNonUniformBallotBitExtract(i32 3, <4 x i32> %all, i32 1)
  ret i32 %second
}

declare ptr @_Z20__spirv_SampledImage20ocl_image2d_array_ro11ocl_sampler(ptr addrspace(1), ptr addrspace(2))
declare <4 x float> @__spirv_ImageSampleExplicitLod(ptr, <4 x i32>, i32, float)
declare <4 x i32> @__spirv_GroupNonUniformBallot(i32, i32)
declare i32 @__spirv_GroupNonUniformBallotBitExtract(i32, <4 x i32>, i32)
