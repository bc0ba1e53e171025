; A random program whose index %c62 is the low byte of a sign-extended half.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
body:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %base = mul i32 %id, 16
  %own = getelementptr inbounds i8, ptr addrspace(1) %in, i32 %base
  %place = mul i32 %id, 16
  %slot = getelementptr inbounds i8, ptr addrspace(1) %out, i32 %place
  %a0.raw = load <4 x i32>, ptr addrspace(1) %own, align 16
  %c2 = extractelement <4 x i32> %a0.raw, i32 0
  %c4 = getelementptr i32, ptr addrspace(1) %in, i32 178
  %c5 = load i32, ptr addrspace(1) %c4, align 4
  %c20 = getelementptr i32, ptr addrspace(1) %in, i32 20
  %c21 = load i32, ptr addrspace(1) %c20, align 4
  %c22 = lshr i32 %c21, 1
  %c23 = trunc i32 %c22 to i16
  %c26 = trunc i32 %c21 to i16
  %c29 = getelementptr i32, ptr addrspace(1) %in, i32 133
  %c30 = load i32, ptr addrspace(1) %c29, align 4
  %c31 = lshr i32 %c30, 1
  %c32 = trunc i32 %c31 to i1
  %c34 = lshr i32 %c30, 2
  %c35 = trunc i32 %c34 to i1
  %c48 = lshr i32 %c2, 1
  %c49 = trunc i32 %c48 to i16
  %c57 = zext i16 %c23 to i32
  %c58 = and i32 %c57, 7
  %c59 = icmp ult i32 %c58, 6
  br i1 %c59, label %b53, label %b54
b53:
  %c61 = sext i16 %c49 to i32
  %c62 = and i32 %c61, 255
  %c63 = getelementptr i32, ptr addrspace(1) %in, i32 %c62
  %c64 = load i32, ptr addrspace(1) %c63, align 4
  %c66 = insertelement <4 x i32> splat (i32 1), i32 %c64, i32 0
  %c67 = lshr i32 %c64, 1
  %c68 = insertelement <4 x i32> %c66, i32 %c67, i32 1
  %c73 = call <4 x i32> @helper0(ptr addrspace(1) %in, i32 %id, <4 x i32> %c68, i32 1, i1 true)
  %c75 = sext i1 %c35 to i32
  %c76 = and i32 %c75, 255
  %c77 = getelementptr i32, ptr addrspace(1) %in, i32 %c76
  %c78 = load i32, ptr addrspace(1) %c77, align 4
  br label %b55
b54:
  %c84 = zext i16 %c26 to i32
  %c85 = and i32 %c84, 3
  br label %b86
b86:
  %v82.b86 = phi i32 [ 0, %b54 ], [ %c95, %b86 ]
  %c92 = zext i1 %c32 to i32
  %c93 = and i32 %c92, 7
  %c94 = icmp ult i32 %c93, 7
  %c95 = add i32 %v82.b86, 1
  %c96 = icmp ule i32 %c95, %c85
  %or.cond = select i1 %c94, i1 %c96, i1 false
  br i1 %or.cond, label %b86, label %b88
b88:
  %c102 = call i32 @llvm.fshl.i32(i32 %c2, i32 %c2, i32 5)
  %c103 = add i32 %c102, 18
  br label %b55
b55:
  %v6.b55 = phi i32 [ %c78, %b53 ], [ %c5, %b88 ]
  %v3.b55 = phi i32 [ %c2, %b53 ], [ %c103, %b88 ]
  %c106 = zext i1 %c35 to i32
  %c107 = and i32 %c106, 3
  br label %b108
b108:
  %v104.b108 = phi i32 [ 0, %b55 ], [ %c149, %b127 ]
  %v6.b108 = phi i32 [ %v6.b55, %b55 ], [ %c148, %b127 ]
  %v3.b108 = phi i32 [ %v3.b55, %b55 ], [ %v3.b125, %b127 ]
  %c113 = call i32 @llvm.fshl.i32(i32 %v3.b108, i32 %v3.b108, i32 5)
  %c114 = add i32 %c113, 5
  %c124 = and i32 %c114, 3
  br label %b125
b125:
  %v3.b125 = phi i32 [ %c114, %b108 ], [ %c137, %b132 ]
  %v123.b125 = phi i32 [ 0, %b108 ], [ %c129, %b132 ]
  %c129 = add i32 %v123.b125, 1
  %c130 = icmp ule i32 %c129, %c124
  br i1 %c130, label %b131, label %b127
b131:
  %c133 = and i32 %v6.b108, 7
  %c134 = icmp ult i32 %c133, 3
  br i1 %c134, label %b52, label %b132
b132:
  %c136 = call i32 @llvm.fshl.i32(i32 %v3.b125, i32 %v3.b125, i32 5)
  %c137 = add i32 %c136, 22
  br label %b125
b127:
  %c145 = zext i16 %c23 to i32
  %c146 = and i32 %c145, 255
  %c147 = getelementptr i32, ptr addrspace(1) %in, i32 %c146
  %c148 = load i32, ptr addrspace(1) %c147, align 4
  %c149 = add i32 %v104.b108, 1
  %c150 = icmp ule i32 %c149, %c107
  br i1 %c150, label %b108, label %b52
b52:
  %c152 = call i32 @llvm.fshl.i32(i32 %v3.b125, i32 %v3.b125, i32 5)
  %c153 = add i32 %c152, 18
  %c157 = call i32 @llvm.fshl.i32(i32 %c153, i32 %c153, i32 5)
  %c158 = add i32 %c157, 39
  %c162 = call i32 @llvm.fshl.i32(i32 %c158, i32 %c158, i32 5)
  %c163 = add i32 %c162, 11
  %c165 = call i32 @llvm.fshl.i32(i32 %c163, i32 %c163, i32 5)
  %c166 = add i32 %c165, 27
  %c169 = call i32 @llvm.fshl.i32(i32 %c166, i32 %c166, i32 5)
  %c170 = add i32 %c169, 24
  %c176 = call i32 @llvm.fshl.i32(i32 %c170, i32 %c170, i32 5)
  %c177 = add i32 %c176, 49
  %c182 = call i32 @llvm.fshl.i32(i32 %c177, i32 %c177, i32 5)
  %c183 = add i32 %c182, 62
  %c185 = sext i16 %c49 to i32
  %c186 = xor i32 %c183, %c185
  %c187 = call i32 @llvm.fshl.i32(i32 %c186, i32 %c186, i32 5)
  %c188 = add i32 %c187, 27
  %r = freeze i32 %c188
  store i32 %r, ptr addrspace(1) %slot, align 16
  ret void
}
define internal <4 x i32> @helper0(ptr addrspace(1) %in, i32 %id, <4 x i32> %words, i32 %row, i1 %flag) #0 {
body:
  %c2 = extractelement <4 x i32> %words, i32 0
  %c4 = getelementptr i32, ptr addrspace(1) %in, i32 87
  %c5 = load i32, ptr addrspace(1) %c4, align 4
  %c9 = getelementptr i32, ptr addrspace(1) %in, i32 230
  %c10 = load i32, ptr addrspace(1) %c9, align 4
  %c21 = getelementptr i32, ptr addrspace(1) %in, i32 80
  %c22 = load i32, ptr addrspace(1) %c21, align 4
  %c23 = and i32 %c22, 7
  %c24 = icmp ult i32 %c23, 5
  %c30 = extractelement <4 x i32> %words, i32 0
  %c31 = lshr i32 %c30, 2
  %c32 = trunc i32 %c31 to i8
  %c33 = insertelement <4 x i8> splat (i8 1), i8 %c32, i32 2
  %c34 = lshr i32 %c30, 1
  %c35 = trunc i32 %c34 to i8
  %c36 = insertelement <4 x i8> %c33, i8 %c35, i32 1
  %c42 = zext i1 %c24 to i32
  %c43 = and i32 %c42, 7
  %c44 = icmp ult i32 %c43, 4
  br i1 %c44, label %b40, label %b41
b40:
  br i1 %c24, label %b45, label %b46
b45:
  %c50 = sext i1 %c24 to i32
  %c51 = and i32 %c50, 3
  br label %b52
b52:
  %v38.b52 = phi i1 [ %flag, %b45 ], [ %v38.b68, %b69 ]
  %v11.b52 = phi i32 [ %c10, %b45 ], [ %v11.b68, %b69 ]
  %v25.b52 = phi i1 [ %c24, %b45 ], [ %v25.b68, %b69 ]
  %v6.b52 = phi i32 [ %c5, %b45 ], [ %v6.b68, %b69 ]
  %v3.b52 = phi i32 [ %c2, %b45 ], [ %c122, %b69 ]
  %v37.b52 = phi <4 x i8> [ %c36, %b45 ], [ %c113, %b69 ]
  %v49.b52 = phi i32 [ 0, %b45 ], [ %v49.b68, %b69 ]
  %c56 = add i32 %v49.b52, 1
  %c57 = icmp ule i32 %c56, %c51
  br i1 %c57, label %b58, label %b54
b58:
  %c60 = extractelement <4 x i8> %v37.b52, i32 3
  %c61 = sext i8 %c60 to i32
  %c62 = and i32 %c61, 3
  br label %b63
b63:
  %v49.b63 = phi i32 [ %c56, %b58 ], [ %v49.b68, %b69 ]
  %v59.b63 = phi i32 [ 0, %b58 ], [ %c123, %b69 ]
  %v3.b63 = phi i32 [ %v3.b52, %b58 ], [ %c122, %b69 ]
  %v11.b63 = phi i32 [ %v11.b52, %b58 ], [ %v11.b68, %b69 ]
  %v6.b63 = phi i32 [ %v6.b52, %b58 ], [ %v6.b68, %b69 ]
  %v38.b63 = phi i1 [ %v38.b52, %b58 ], [ %v38.b68, %b69 ]
  %v25.b63 = phi i1 [ %v25.b52, %b58 ], [ %v25.b68, %b69 ]
  br i1 %v25.b63, label %b67, label %b68
b67:
  %v49.b67 = phi i32 [ %v49.b63, %b63 ], [ %v49.b68, %b68 ]
  %v59.b67 = phi i32 [ %v59.b63, %b63 ], [ %v59.b68, %b68 ]
  %v38.b67 = phi i1 [ %v38.b63, %b63 ], [ %v38.b68, %b68 ]
  %v70.b67 = phi i32 [ 0, %b63 ], [ %c114, %b68 ]
  %v3.b67 = phi i32 [ %v3.b63, %b63 ], [ %v3.b68, %b68 ]
  %v6.b67 = phi i32 [ %v6.b63, %b63 ], [ %v6.b68, %b68 ]
  %v11.b67 = phi i32 [ %v11.b63, %b63 ], [ %v11.b68, %b68 ]
  %v25.b67 = phi i1 [ %v25.b63, %b63 ], [ %v25.b68, %b68 ]
  br i1 %v25.b67, label %b71, label %b75
b71:
  %v38.b71 = phi i1 [ %v38.b67, %b67 ], [ true, %b72 ], [ %v38.b74, %b74 ]
  %v6.b71 = phi i32 [ %v6.b67, %b67 ], [ %v6.b72, %b72 ], [ %v6.b74, %b74 ]
  %v77.b71 = phi i32 [ 0, %b67 ], [ %c88, %b72 ], [ %c96, %b74 ]
  %c83 = add i32 %v77.b71, 1
  %c84 = icmp ule i32 %c83, 5
  %c85 = and i32 %v11.b67, 7
  %c86 = icmp ult i32 %c85, 2
  %c87 = and i1 %c84, %c86
  br i1 %c87, label %b74, label %b72
b72:
  %v6.b72 = phi i32 [ %v6.b71, %b71 ], [ 0, %b73 ]
  %v77.b72 = phi i32 [ %c83, %b71 ], [ %c93, %b73 ]
  %c88 = add i32 %v77.b72, 1
  %c89 = icmp ule i32 %c88, 5
  %c90 = and i32 %v6.b72, 3
  %c91 = select i1 %c89, i32 %c90, i32 9
  switch i32 %c91, label %b73 [
    i32 2, label %b75
    i32 1, label %b71
  ]
b73:
  %c93 = add i32 %c88, 1
  %c94 = icmp ule i32 %c93, 5
  %c95 = and i1 %c94, %v25.b67
  br i1 %c95, label %b72, label %b74
b74:
  %v38.b74 = phi i1 [ %v38.b71, %b71 ], [ true, %b73 ], [ %v38.b74, %b74 ]
  %v6.b74 = phi i32 [ %v6.b71, %b71 ], [ 0, %b73 ], [ %v6.b74, %b74 ]
  %v77.b74 = phi i32 [ %c83, %b71 ], [ %c93, %b73 ], [ %c96, %b74 ]
  %c96 = add i32 %v77.b74, 1
  %c97 = icmp ule i32 %c96, 5
  %c98 = and i32 %v3.b67, 3
  %c99 = select i1 %c97, i32 %c98, i32 9
  switch i32 %c99, label %b75 [
    i32 0, label %b71
    i32 1, label %b76
    i32 2, label %b74
  ]
b75:
  %v49.b75 = phi i32 [ %v49.b67, %b67 ], [ %v49.b67, %b72 ], [ %v49.b67, %b74 ]
  %v59.b75 = phi i32 [ %v59.b67, %b67 ], [ %v59.b67, %b72 ], [ %v59.b67, %b74 ]
  %v38.b75 = phi i1 [ %v38.b67, %b67 ], [ true, %b72 ], [ %v38.b74, %b74 ]
  %v3.b75 = phi i32 [ %v3.b67, %b67 ], [ %v3.b67, %b72 ], [ %v3.b67, %b74 ]
  %v25.b75 = phi i1 [ %v25.b67, %b67 ], [ %v25.b67, %b72 ], [ %v25.b67, %b74 ]
  %v70.b75 = phi i32 [ %v70.b67, %b67 ], [ %v70.b67, %b72 ], [ %v70.b67, %b74 ]
  %v11.b75 = phi i32 [ %v11.b67, %b67 ], [ %v11.b67, %b72 ], [ %v11.b67, %b74 ]
  br label %b76
b76:
  %v49.b76 = phi i32 [ %v49.b67, %b74 ], [ %v49.b75, %b75 ]
  %v59.b76 = phi i32 [ %v59.b67, %b74 ], [ %v59.b75, %b75 ]
  %v11.b76 = phi i32 [ %v11.b67, %b74 ], [ %v11.b75, %b75 ]
  %v3.b76 = phi i32 [ %v3.b67, %b74 ], [ %v3.b75, %b75 ]
  %v6.b76 = phi i32 [ %v6.b74, %b74 ], [ -813447268, %b75 ]
  %v38.b76 = phi i1 [ %v38.b74, %b74 ], [ %v38.b75, %b75 ]
  %v25.b76 = phi i1 [ %v25.b67, %b74 ], [ %v25.b75, %b75 ]
  %v70.b76 = phi i32 [ %v70.b67, %b74 ], [ %v70.b75, %b75 ]
  %c104 = add i32 %v70.b76, 1
  br label %b68
b68:
  %v49.b68 = phi i32 [ %v49.b63, %b63 ], [ %v49.b76, %b76 ]
  %v59.b68 = phi i32 [ %v59.b63, %b63 ], [ %v59.b76, %b76 ]
  %v11.b68 = phi i32 [ %v11.b63, %b63 ], [ %v11.b76, %b76 ]
  %v3.b68 = phi i32 [ %v3.b63, %b63 ], [ %v3.b76, %b76 ]
  %v25.b68 = phi i1 [ %v25.b63, %b63 ], [ %v25.b76, %b76 ]
  %v6.b68 = phi i32 [ %v6.b63, %b63 ], [ %v6.b76, %b76 ]
  %v70.b68 = phi i32 [ 0, %b63 ], [ %c104, %b76 ]
  %v38.b68 = phi i1 [ %v38.b63, %b63 ], [ %v38.b76, %b76 ]
  %c107 = zext i1 %v38.b68 to i32
  %c109 = trunc i32 %c107 to i8
  %c110 = insertelement <4 x i8> zeroinitializer, i8 %c109, i32 0
  %c111 = lshr i32 %c107, 2
  %c112 = trunc i32 %c111 to i8
  %c113 = insertelement <4 x i8> %c110, i8 %c112, i32 2
  %c114 = add i32 %v70.b68, 1
  %c115 = icmp ule i32 %c114, 5
  %c116 = and i32 %v6.b68, 7
  %c117 = icmp ult i32 %c116, 2
  %c118 = and i1 %c115, %c117
  br i1 %c118, label %b67, label %b69
b69:
  %c121 = call i32 @llvm.fshl.i32(i32 %v3.b68, i32 %v3.b68, i32 5)
  %c122 = add i32 %c121, 44
  %c123 = add i32 %v59.b68, 1
  %c124 = icmp ule i32 %c123, %c62
  br i1 %c124, label %b63, label %b52
b54:
  %c128 = call i32 @llvm.fshl.i32(i32 %v3.b52, i32 %v3.b52, i32 5)
  %c129 = add i32 %c128, 22
  %c131 = call i32 @llvm.fshl.i32(i32 %c129, i32 %c129, i32 5)
  %c132 = add i32 %c131, 36
  br label %b46
b46:
  %v3.b46 = phi i32 [ %c2, %b40 ], [ %c132, %b54 ]
  %c136 = call i32 @llvm.fshl.i32(i32 %v3.b46, i32 %v3.b46, i32 5)
  br label %b41
b41:
  %v3.b41 = phi i32 [ %c2, %body ], [ %c136, %b46 ]
  %c150 = call i32 @llvm.fshl.i32(i32 %v3.b41, i32 %v3.b41, i32 5)
  %c151 = add i32 %c150, 53
  %c153 = call i32 @llvm.fshl.i32(i32 %c151, i32 %c151, i32 5)
  %c154 = add i32 %c153, 50
  %c158 = call i32 @llvm.fshl.i32(i32 %c154, i32 %c154, i32 5)
  %c159 = add i32 %c158, 29
  %c162 = call i32 @llvm.fshl.i32(i32 %c159, i32 %c159, i32 5)
  %c163 = add i32 %c162, 57
  %c165 = call i32 @llvm.fshl.i32(i32 %c163, i32 %c163, i32 5)
  %c166 = add i32 %c165, 30
  %c168 = call i32 @llvm.fshl.i32(i32 %c166, i32 %c166, i32 5)
  %c169 = add i32 %c168, 63
  %c173 = call i32 @llvm.fshl.i32(i32 %c169, i32 %c169, i32 5)
  %c174 = add i32 %c173, 15
  %c177 = call i32 @llvm.fshl.i32(i32 %c174, i32 %c174, i32 5)
  %c178 = add i32 %c177, 15
  %c179 = lshr i32 %c178, 2
  %c180 = insertelement <4 x i32> zeroinitializer, i32 %c179, i32 2
  %c181 = lshr i32 %c178, 1
  %c182 = insertelement <4 x i32> %c180, i32 %c181, i32 1
  ret <4 x i32> %c182
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.fshl.i32(i32, i32, i32) #2
attributes #0 = { noinline }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
