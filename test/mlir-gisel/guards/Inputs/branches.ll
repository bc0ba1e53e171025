; A random program, for a test to add debug info to.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
%id = call i32 @llvm.amdgcn.workitem.id.x()
%base = mul i32 %id, 16
%own = getelementptr inbounds i8, ptr addrspace(1) %in, i32 %base
%place = mul i32 %id, 16
%slot = getelementptr inbounds i8, ptr addrspace(1) %out, i32 %place
%a0.at = getelementptr inbounds i8, ptr addrspace(1) %own, i32 0
%a0.raw = load <4 x i32>, ptr addrspace(1) %a0.at, align 16
%a0 = bitcast <4 x i32> %a0.raw to <4 x i32>
br label %body
body:
%c2 = extractelement <4 x i32> %a0, i32 0
%c4 = getelementptr i32, ptr addrspace(1) %in, i32 0
%c5 = load i32, ptr addrspace(1) %c4
%c9 = getelementptr i32, ptr addrspace(1) %in, i32 191
%c10 = load i32, ptr addrspace(1) %c9
%c11 = lshr i32 %c10, 0
%c12 = trunc i32 %c11 to i8
%c13 = insertelement <4 x i8> splat (i8 0), i8 %c12, i32 0
%c14 = lshr i32 %c10, 2
%c15 = trunc i32 %c14 to i8
%c16 = insertelement <4 x i8> %c13, i8 %c15, i32 2
%c18 = getelementptr i32, ptr addrspace(1) %in, i32 0
%c19 = load i32, ptr addrspace(1) %c18
%c20 = sext i32 %c19 to i64
%c22 = getelementptr i32, ptr addrspace(1) %in, i32 105
%c23 = load i32, ptr addrspace(1) %c22
%c24 = trunc i32 %c23 to i8
%c26 = extractelement <4 x i32> %a0, i32 1
%c27 = and i32 %c26, 7
%c28 = icmp ult i32 %c27, 3
%c30 = extractelement <4 x i32> %a0, i32 3
%c31 = trunc i32 %c30 to i8
%c33 = and i32 %id, 7
%c34 = icmp ult i32 %c33, 5
%c38 = sext i8 %c24 to i32
%c39 = and i32 %c38, 3
%c40 = extractelement <4 x i8> %c16, i32 %c39
%c41 = sext i8 %c40 to i32
%c42 = and i32 %c41, 3
br label %b43
b43:
%v37.b43 = phi i32 [ 0, %body ], [ %c47, %b49 ], [ %c47, %b44 ]
%c47 = add i32 %v37.b43, 1
%c48 = icmp ule i32 %c47, %c42
br i1 %c48, label %b49, label %b45
b49:
%c51 = lshr i64 %c20, 32
%c52 = add i64 %c20, %c51
%c53 = trunc i64 %c52 to i32
%c54 = and i32 %c53, 7
%c55 = icmp ult i32 %c54, 3
br i1 %c55, label %b50, label %b43
b50:
br label %b44
b44:
br label %b43
b45:
%c56 = sub i32 %id, %c5
%c57 = sext i1 %c34 to i32
%c58 = xor i32 %c2, %c57
%c59 = call i32 @llvm.fshl.i32(i32 %c58, i32 %c58, i32 5)
%c60 = add i32 %c59, 56
br label %b36
b36:
%c61 = xor i32 %c60, %c5
%c62 = call i32 @llvm.fshl.i32(i32 %c61, i32 %c61, i32 5)
%c63 = add i32 %c62, 52
%c64 = extractelement <4 x i8> %c16, i32 3
%c65 = zext i8 %c64 to i32
%c66 = xor i32 %c63, %c65
%c67 = call i32 @llvm.fshl.i32(i32 %c66, i32 %c66, i32 5)
%c68 = add i32 %c67, 3
%c69 = lshr i64 %c20, 32
%c70 = add i64 %c20, %c69
%c71 = trunc i64 %c70 to i32
%c72 = xor i32 %c68, %c71
%c73 = call i32 @llvm.fshl.i32(i32 %c72, i32 %c72, i32 5)
%c74 = add i32 %c73, 37
%c75 = sext i8 %c24 to i32
%c76 = xor i32 %c74, %c75
%c77 = call i32 @llvm.fshl.i32(i32 %c76, i32 %c76, i32 5)
%c78 = add i32 %c77, 7
%c79 = xor i32 %c78, %c56
%c80 = call i32 @llvm.fshl.i32(i32 %c79, i32 %c79, i32 5)
%c81 = add i32 %c80, 48
%c82 = extractelement <4 x i32> %a0, i32 3
%c83 = xor i32 %c81, %c82
%c84 = call i32 @llvm.fshl.i32(i32 %c83, i32 %c83, i32 5)
%c85 = add i32 %c84, 51
%c86 = zext i1 -1 to i32
%c87 = xor i32 %c85, %c86
%c88 = call i32 @llvm.fshl.i32(i32 %c87, i32 %c87, i32 5)
%c89 = add i32 %c88, 12
%c90 = zext i8 %c31 to i32
%c91 = xor i32 %c89, %c90
%c92 = call i32 @llvm.fshl.i32(i32 %c91, i32 %c91, i32 5)
%c93 = add i32 %c92, 16
%c94 = zext i1 %c34 to i32
%c95 = xor i32 %c93, %c94
%c96 = call i32 @llvm.fshl.i32(i32 %c95, i32 %c95, i32 5)
%c97 = add i32 %c96, 35
%r = freeze i32 %c97
%r.raw = bitcast i32 %r to i32
store i32 %r.raw, ptr addrspace(1) %slot, align 16
ret void
}

