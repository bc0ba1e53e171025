target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %words = load <3 x i32>, ptr addrspace(1) %in, align 4
  %start = bitcast <3 x i32> %words to <4 x i24>
  %first = insertvalue { <4 x i24>, i8 } zeroinitializer, <4 x i24> %start, 0
  %count = extractelement <3 x i32> %words, i32 0
  br label %loop
loop:
  %state = phi { <4 x i24>, i8 } [ %first, %0 ], [ %next, %loop ]
  %lanes = extractvalue { <4 x i24>, i8 } %state, 0
  %round = extractvalue { <4 x i24>, i8 } %state, 1
  %turned = shufflevector <4 x i24> %lanes, <4 x i24> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %sum = add <4 x i24> %lanes, %turned
  %later = add i8 %round, 1
  %part = insertvalue { <4 x i24>, i8 } poison, <4 x i24> %sum, 0
  %next = insertvalue { <4 x i24>, i8 } %part, i8 %later, 1
  %done = zext i8 %later to i32
  %again = icmp ult i32 %done, %count
  br i1 %again, label %loop, label %end
end:
  %result = bitcast <4 x i24> %sum to <3 x i32>
  store <3 x i32> %result, ptr addrspace(1) %out, align 4
  ret void
}
