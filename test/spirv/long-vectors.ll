; A signature may have more parts than a function may have parameters.

; RUN: gisel-opt %s -mtriple=spirv-unknown-vulkan1.3-compute --emit=obj | spirv-val
; RUN: gisel-opt %s -mtriple=spirv64 --emit=obj | spirv-val

define <4099 x i8> @sum(<4099 x i8> %a, <4099 x i8> %b) {
  %r = add <4099 x i8> %a, %b
  ret <4099 x i8> %r
}

define <4099 x i8> @twice(<4099 x i8> %a) {
  %r = call <4099 x i8> @sum(<4099 x i8> %a, <4099 x i8> %a)
  ret <4099 x i8> %r
}
