; A random program that spills scalar registers inside a loop at -O0.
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
%c4 = getelementptr i32, ptr addrspace(1) %in, i32 95
%c5 = load i32, ptr addrspace(1) %c4
%c9 = getelementptr i32, ptr addrspace(1) %in, i32 51
%c10 = load i32, ptr addrspace(1) %c9
%c11 = lshr i32 %c10, 5
%c12 = insertelement <8 x i32> splat (i32 1), i32 %c11, i32 5
%c13 = lshr i32 %c10, 7
%c14 = insertelement <8 x i32> %c12, i32 %c13, i32 7
%c16 = getelementptr i32, ptr addrspace(1) %in, i32 223
%c17 = load i32, ptr addrspace(1) %c16
%c18 = lshr i32 %c17, 1
%c19 = trunc i32 %c18 to i16
%c20 = insertelement <2 x i16> splat (i16 0), i16 %c19, i32 1
%c21 = lshr i32 %c17, 0
%c22 = trunc i32 %c21 to i16
%c23 = insertelement <2 x i16> %c20, i16 %c22, i32 0
%c25 = getelementptr i32, ptr addrspace(1) %in, i32 3
%c26 = load i32, ptr addrspace(1) %c25
%c27 = and i32 %c26, 255
%c28 = uitofp i32 %c27 to float
%c30 = extractelement <4 x i32> %a0, i32 3
%c31 = and i32 %c30, 255
%c32 = uitofp i32 %c31 to double
%c34 = and i32 %c2, 7
%c35 = icmp ult i32 %c34, 4
%c37 = sext i1 %c35 to i32
%c38 = and i32 %c37, 3
%c39 = extractelement <4 x i32> %a0, i32 %c38
%c40 = and i32 %c39, 7
%c41 = extractelement <8 x i32> %c14, i32 %c40
%c42 = trunc i32 %c41 to i16
%c45 = add i32 %id, %c2
%c53 = zext i16 %c42 to i32
%c54 = trunc i32 %c53 to i1
br i1 %c54, label %b46, label %b50
b46:
%c55 = extractelement <2 x i16> %c23, i32 1
%c56 = sext i16 %c55 to i32
%c57 = and i32 %c56, 7
%c58 = icmp ult i32 %c57, 7
%c59 = select i1 %c58, <4 x i32> %a0, <4 x i32> %a0
%c60 = add i32 0, 1
%c61 = icmp ule i32 %c60, 5
%c62 = and i32 %c2, 3
%c63 = select i1 %c61, i32 %c62, i32 9
switch i32 %c63, label %b47 [ i32 0, label %b51 i32 1, label %b48 i32 2, label %b49 ]
b47:
%v33.b47 = phi double [ %c32, %b46 ], [ %v33.b49, %b49 ]
%v8.b47 = phi <4 x i32> [ %c59, %b46 ], [ %v8.b49, %b49 ]
%v15.b47 = phi <8 x i32> [ %c14, %b46 ], [ %v15.b49, %b49 ]
%v52.b47 = phi i32 [ %c60, %b46 ], [ %c179, %b49 ]
%v7.b47 = phi i32 [ %c45, %b46 ], [ %c178, %b49 ]
%v43.b47 = phi i16 [ %c42, %b46 ], [ %v43.b49, %b49 ]
%v29.b47 = phi float [ %c28, %b46 ], [ %v29.b49, %b49 ]
%v3.b47 = phi i32 [ %c2, %b46 ], [ %v3.b49, %b49 ]
%v24.b47 = phi <2 x i16> [ %c23, %b46 ], [ %v24.b49, %b49 ]
%v36.b47 = phi i1 [ %c35, %b46 ], [ %v36.b49, %b49 ]
%v6.b47 = phi i32 [ %c5, %b46 ], [ %v6.b49, %b49 ]
%c65 = and i32 %v6.b47, 3
br label %b66
b66:
%v33.b66 = phi double [ %v33.b47, %b47 ], [ %v33.b67, %b67 ]
%v8.b66 = phi <4 x i32> [ %v8.b47, %b47 ], [ %v8.b67, %b67 ]
%v15.b66 = phi <8 x i32> [ %v15.b47, %b47 ], [ %v15.b67, %b67 ]
%v52.b66 = phi i32 [ %v52.b47, %b47 ], [ %v52.b67, %b67 ]
%v7.b66 = phi i32 [ %v7.b47, %b47 ], [ %v7.b67, %b67 ]
%v64.b66 = phi i32 [ 0, %b47 ], [ %c160, %b67 ]
%v43.b66 = phi i16 [ %v43.b47, %b47 ], [ %v43.b67, %b67 ]
%v29.b66 = phi float [ %v29.b47, %b47 ], [ %v29.b67, %b67 ]
%v3.b66 = phi i32 [ %v3.b47, %b47 ], [ %v3.b67, %b67 ]
%v6.b66 = phi i32 [ %v6.b47, %b47 ], [ %v6.b67, %b67 ]
%v24.b66 = phi <2 x i16> [ %v24.b47, %b47 ], [ %v24.b67, %b67 ]
%v36.b66 = phi i1 [ %v36.b47, %b47 ], [ %v36.b67, %b67 ]
br i1 %v36.b66, label %b70, label %b74
b70:
%v33.b70 = phi double [ %v33.b66, %b66 ], [ %v33.b73, %b98 ]
%v8.b70 = phi <4 x i32> [ %v8.b66, %b66 ], [ %v8.b98, %b98 ]
%v15.b70 = phi <8 x i32> [ %v15.b66, %b66 ], [ %v15.b73, %b98 ]
%v43.b70 = phi i16 [ %v43.b66, %b66 ], [ %v43.b73, %b98 ]
%v3.b70 = phi i32 [ %v3.b66, %b66 ], [ %v3.b98, %b98 ]
%v29.b70 = phi float [ %v29.b66, %b66 ], [ %v29.b73, %b98 ]
%v6.b70 = phi i32 [ %v6.b66, %b66 ], [ %v6.b73, %b98 ]
%v24.b70 = phi <2 x i16> [ %v24.b66, %b66 ], [ %v24.b73, %b98 ]
%v52.b70 = phi i32 [ %v52.b66, %b66 ], [ %v52.b73, %b98 ]
%v7.b70 = phi i32 [ %v7.b66, %b66 ], [ %v7.b73, %b98 ]
%v64.b70 = phi i32 [ %v64.b66, %b66 ], [ %v64.b73, %b98 ]
%v76.b70 = phi i32 [ 0, %b66 ], [ %c136, %b98 ]
%v36.b70 = phi i1 [ %v36.b66, %b66 ], [ %v36.b73, %b98 ]
br i1 %v36.b70, label %b77, label %b67
b77:
%c78 = add i32 %v76.b70, 1
%c79 = icmp ule i32 %c78, 5
%c80 = and i1 %c79, %v36.b70
br i1 %c80, label %b73, label %b71
b71:
%v52.b71 = phi i32 [ %v52.b70, %b77 ], [ %v52.b71, %b72 ], [ %v52.b74, %b74 ], [ %v52.b74, %b74 ]
%v64.b71 = phi i32 [ %v64.b70, %b77 ], [ %v64.b71, %b72 ], [ %v64.b74, %b74 ], [ %v64.b74, %b74 ]
%v43.b71 = phi i16 [ %v43.b70, %b77 ], [ %v43.b71, %b72 ], [ %v43.b74, %b74 ], [ %v43.b74, %b74 ]
%v6.b71 = phi i32 [ %v6.b70, %b77 ], [ %v6.b71, %b72 ], [ %v6.b74, %b74 ], [ %v6.b74, %b74 ]
%v29.b71 = phi float [ %v29.b70, %b77 ], [ %v29.b71, %b72 ], [ %v29.b74, %b74 ], [ %v29.b74, %b74 ]
%v33.b71 = phi double [ %v33.b70, %b77 ], [ %v33.b71, %b72 ], [ %v33.b74, %b74 ], [ %v33.b74, %b74 ]
%v8.b71 = phi <4 x i32> [ %v8.b70, %b77 ], [ %v8.b71, %b72 ], [ %v8.b74, %b74 ], [ %v8.b74, %b74 ]
%v7.b71 = phi i32 [ %v7.b70, %b77 ], [ %v7.b71, %b72 ], [ %v7.b74, %b74 ], [ %v7.b74, %b74 ]
%v24.b71 = phi <2 x i16> [ %v24.b70, %b77 ], [ %v24.b71, %b72 ], [ %c149, %b74 ], [ %c149, %b74 ]
%v3.b71 = phi i32 [ %v3.b70, %b77 ], [ %c90, %b72 ], [ %v3.b74, %b74 ], [ %v3.b74, %b74 ]
%v15.b71 = phi <8 x i32> [ %v15.b70, %b77 ], [ %v15.b71, %b72 ], [ %v15.b74, %b74 ], [ %v15.b74, %b74 ]
%v76.b71 = phi i32 [ %c78, %b77 ], [ %c91, %b72 ], [ %c150, %b74 ], [ %c150, %b74 ]
%v36.b71 = phi i1 [ %v36.b70, %b77 ], [ %v36.b71, %b72 ], [ %v36.b74, %b74 ], [ %v36.b74, %b74 ]
%c82 = zext i1 %v36.b71 to i32
%c83 = and i32 %c82, 7
%c84 = icmp ult i32 %c83, 7
br i1 %c84, label %b81, label %b44
b81:
%c85 = add i32 %v76.b71, 1
%c86 = icmp ule i32 %c85, 5
%c87 = and i1 %c86, %v36.b71
br i1 %c87, label %b72, label %b72
b72:
%c88 = xor i32 %v3.b71, %v3.b71
%c89 = call i32 @llvm.fshl.i32(i32 %c88, i32 %c88, i32 5)
%c90 = add i32 %c89, 12
%c91 = add i32 %c85, 1
%c92 = icmp ule i32 %c91, 5
%c93 = and i1 %c92, %v36.b71
br i1 %c93, label %b71, label %b73
b73:
%v33.b73 = phi double [ %v33.b70, %b77 ], [ %v33.b71, %b72 ]
%v8.b73 = phi <4 x i32> [ %v8.b70, %b77 ], [ %v8.b71, %b72 ]
%v15.b73 = phi <8 x i32> [ %v15.b70, %b77 ], [ %v15.b71, %b72 ]
%v52.b73 = phi i32 [ %v52.b70, %b77 ], [ %v52.b71, %b72 ]
%v64.b73 = phi i32 [ %v64.b70, %b77 ], [ %v64.b71, %b72 ]
%v43.b73 = phi i16 [ %v43.b70, %b77 ], [ %v43.b71, %b72 ]
%v6.b73 = phi i32 [ %v6.b70, %b77 ], [ %v6.b71, %b72 ]
%v24.b73 = phi <2 x i16> [ %v24.b70, %b77 ], [ %v24.b71, %b72 ]
%v29.b73 = phi float [ %v29.b70, %b77 ], [ %v29.b71, %b72 ]
%v3.b73 = phi i32 [ %v3.b70, %b77 ], [ %c90, %b72 ]
%v76.b73 = phi i32 [ %c78, %b77 ], [ %c91, %b72 ]
%v36.b73 = phi i1 [ %v36.b70, %b77 ], [ %v36.b71, %b72 ]
%v7.b73 = phi i32 [ %v7.b70, %b77 ], [ %v7.b71, %b72 ]
%c100 = and i32 %v7.b73, 7
%c101 = icmp ult i32 %c100, 2
br i1 %c101, label %b94, label %b98
b94:
%v3.b94 = phi i32 [ %v3.b73, %b73 ], [ %v3.b94, %b95 ], [ %v3.b96, %b96 ]
%v99.b94 = phi i32 [ 0, %b73 ], [ %c110, %b95 ], [ %c120, %b96 ]
%c102 = zext i1 %v36.b73 to i32
%c103 = lshr i32 %c102, 0
%c104 = insertelement <4 x i32> splat (i32 0), i32 %c103, i32 0
%c105 = lshr i32 %c102, 3
%c106 = insertelement <4 x i32> %c104, i32 %c105, i32 3
%c107 = add i32 %v99.b94, 1
%c108 = icmp ule i32 %c107, 5
%c109 = and i1 %c108, %v36.b73
br i1 %c109, label %b96, label %b95
b95:
%c110 = add i32 %c107, 1
%c111 = icmp ule i32 %c110, 5
%c112 = and i1 %c111, %v36.b73
br i1 %c112, label %b94, label %b96
b96:
%v99.b96 = phi i32 [ %c107, %b94 ], [ %c110, %b95 ], [ %c130, %b97 ]
%v3.b96 = phi i32 [ %v3.b94, %b94 ], [ %v3.b94, %b95 ], [ %c129, %b97 ]
%c113 = and i32 %v3.b96, 255
%c114 = getelementptr i32, ptr addrspace(1) %in, i32 %c113
%c115 = load i32, ptr addrspace(1) %c114
%c116 = lshr i32 %c115, 0
%c117 = insertelement <4 x i32> splat (i32 0), i32 %c116, i32 0
%c118 = lshr i32 %c115, 1
%c119 = insertelement <4 x i32> %c117, i32 %c118, i32 1
%c120 = add i32 %v99.b96, 1
%c121 = icmp ule i32 %c120, 5
%c122 = bitcast float %v29.b73 to i32
%c123 = trunc i32 %c122 to i1
%c124 = and i1 %c121, %c123
br i1 %c124, label %b94, label %b97
b97:
%c125 = extractelement <2 x i16> %v24.b73, i32 1
%c126 = zext i16 %c125 to i32
%c127 = xor i32 %v3.b96, %c126
%c128 = call i32 @llvm.fshl.i32(i32 %c127, i32 %c127, i32 5)
%c129 = add i32 %c128, 21
%c130 = add i32 %c120, 1
%c131 = icmp ule i32 %c130, 5
%c132 = extractelement <4 x i32> %c119, i32 1
%c133 = and i32 %c132, 7
%c134 = icmp ult i32 %c133, 5
%c135 = and i1 %c131, %c134
br i1 %c135, label %b96, label %b98
b98:
%v8.b98 = phi <4 x i32> [ %v8.b73, %b73 ], [ %c119, %b97 ]
%v3.b98 = phi i32 [ %v3.b73, %b73 ], [ %c129, %b97 ]
%c136 = add i32 %v76.b73, 1
%c137 = icmp ule i32 %c136, 5
%c138 = and i1 %c137, %v36.b73
br i1 %c138, label %b70, label %b74
b74:
%v52.b74 = phi i32 [ %v52.b66, %b66 ], [ %v52.b73, %b98 ], [ %v52.b74, %b74 ]
%v33.b74 = phi double [ %v33.b66, %b66 ], [ %v33.b73, %b98 ], [ %v33.b74, %b74 ]
%v8.b74 = phi <4 x i32> [ %v8.b66, %b66 ], [ %v8.b98, %b98 ], [ %v8.b74, %b74 ]
%v7.b74 = phi i32 [ %v7.b66, %b66 ], [ %v7.b73, %b98 ], [ %v7.b74, %b74 ]
%v15.b74 = phi <8 x i32> [ %v15.b66, %b66 ], [ %v15.b73, %b98 ], [ %v15.b74, %b74 ]
%v64.b74 = phi i32 [ %v64.b66, %b66 ], [ %v64.b73, %b98 ], [ %v64.b74, %b74 ]
%v43.b74 = phi i16 [ %v43.b66, %b66 ], [ %v43.b73, %b98 ], [ %v43.b74, %b74 ]
%v29.b74 = phi float [ %v29.b66, %b66 ], [ %v29.b73, %b98 ], [ %v29.b74, %b74 ]
%v3.b74 = phi i32 [ %v3.b66, %b66 ], [ %v3.b98, %b98 ], [ %v3.b74, %b74 ]
%v36.b74 = phi i1 [ %v36.b66, %b66 ], [ %v36.b73, %b98 ], [ %v36.b74, %b74 ]
%v6.b74 = phi i32 [ %v6.b66, %b66 ], [ %v6.b73, %b98 ], [ %v6.b74, %b74 ]
%v76.b74 = phi i32 [ 0, %b66 ], [ %c136, %b98 ], [ %c150, %b74 ]
%v24.b74 = phi <2 x i16> [ %v24.b66, %b66 ], [ %v24.b73, %b98 ], [ %c149, %b74 ]
%c139 = extractelement <2 x i16> %v24.b74, i32 0
%c140 = zext i16 %c139 to i32
%c141 = and i32 %c140, 255
%c142 = getelementptr i32, ptr addrspace(1) %in, i32 %c141
%c143 = load i32, ptr addrspace(1) %c142
%c144 = lshr i32 %c143, 0
%c145 = trunc i32 %c144 to i16
%c146 = insertelement <2 x i16> splat (i16 0), i16 %c145, i32 0
%c147 = lshr i32 %c143, 1
%c148 = trunc i32 %c147 to i16
%c149 = insertelement <2 x i16> %c146, i16 %c148, i32 1
%c150 = add i32 %v76.b74, 1
%c151 = icmp ule i32 %c150, 5
%c152 = and i32 %v6.b74, 3
%c153 = select i1 %c151, i32 %c152, i32 9
switch i32 %c153, label %b75 [ i32 0, label %b74 i32 1, label %b71 i32 2, label %b71 ]
b75:
%c154 = xor i32 %v3.b74, %v6.b74
%c155 = call i32 @llvm.fshl.i32(i32 %c154, i32 %c154, i32 5)
%c156 = add i32 %c155, 16
%c157 = bitcast float %v29.b74 to i32
%c158 = trunc i32 %c157 to i1
%c159 = select i1 %c158, i16 %v43.b74, i16 %v43.b74
br label %b67
b67:
%v33.b67 = phi double [ %v33.b70, %b70 ], [ %v33.b74, %b75 ]
%v8.b67 = phi <4 x i32> [ %v8.b70, %b70 ], [ %v8.b74, %b75 ]
%v7.b67 = phi i32 [ %v7.b70, %b70 ], [ %v7.b74, %b75 ]
%v15.b67 = phi <8 x i32> [ %v15.b70, %b70 ], [ %v15.b74, %b75 ]
%v43.b67 = phi i16 [ %v43.b70, %b70 ], [ %c159, %b75 ]
%v3.b67 = phi i32 [ %v3.b70, %b70 ], [ %c156, %b75 ]
%v29.b67 = phi float [ %v29.b70, %b70 ], [ %v29.b74, %b75 ]
%v6.b67 = phi i32 [ %v6.b70, %b70 ], [ %v6.b74, %b75 ]
%v24.b67 = phi <2 x i16> [ %v24.b70, %b70 ], [ %c149, %b75 ]
%v52.b67 = phi i32 [ %v52.b70, %b70 ], [ %v52.b74, %b75 ]
%v36.b67 = phi i1 [ %v36.b70, %b70 ], [ %v36.b74, %b75 ]
%v64.b67 = phi i32 [ %v64.b70, %b70 ], [ %v64.b74, %b75 ]
%c160 = add i32 %v64.b67, 1
%c161 = icmp ule i32 %c160, %c65
br i1 %c161, label %b66, label %b68
b68:
%c162 = add i32 %v52.b67, 1
%c163 = icmp ule i32 %c162, 5
%c164 = and i1 %c163, %v36.b67
br i1 %c164, label %b51, label %b48
b48:
%v33.b48 = phi double [ %c32, %b46 ], [ %v33.b67, %b68 ], [ %v33.b48, %b48 ]
%v8.b48 = phi <4 x i32> [ %c59, %b46 ], [ %v8.b67, %b68 ], [ %v8.b48, %b48 ]
%v15.b48 = phi <8 x i32> [ %c14, %b46 ], [ %v15.b67, %b68 ], [ %v15.b48, %b48 ]
%v36.b48 = phi i1 [ %c35, %b46 ], [ %v36.b67, %b68 ], [ %v36.b48, %b48 ]
%v6.b48 = phi i32 [ %c5, %b46 ], [ %v6.b67, %b68 ], [ %v6.b48, %b48 ]
%v7.b48 = phi i32 [ %c45, %b46 ], [ %v7.b67, %b68 ], [ %v7.b48, %b48 ]
%v43.b48 = phi i16 [ %c42, %b46 ], [ %v43.b67, %b68 ], [ %v43.b48, %b48 ]
%v52.b48 = phi i32 [ %c60, %b46 ], [ %c162, %b68 ], [ %c172, %b48 ]
%v3.b48 = phi i32 [ %c2, %b46 ], [ %v3.b67, %b68 ], [ %c171, %b48 ]
%v24.b48 = phi <2 x i16> [ %c23, %b46 ], [ %v24.b67, %b68 ], [ %v24.b48, %b48 ]
%v29.b48 = phi float [ %c28, %b46 ], [ %v29.b67, %b68 ], [ %v29.b48, %b48 ]
%c165 = bitcast float %v29.b48 to i32
%c166 = and i32 %c165, 1
%c167 = extractelement <2 x i16> %v24.b48, i32 %c166
%c168 = zext i16 %c167 to i32
%c169 = xor i32 %v3.b48, %c168
%c170 = call i32 @llvm.fshl.i32(i32 %c169, i32 %c169, i32 5)
%c171 = add i32 %c170, 59
%c172 = add i32 %v52.b48, 1
%c173 = icmp ule i32 %c172, 5
%c174 = sext i16 %v43.b48 to i32
%c175 = and i32 %c174, 7
%c176 = icmp ult i32 %c175, 2
%c177 = and i1 %c173, %c176
br i1 %c177, label %b48, label %b49
b49:
%v43.b49 = phi i16 [ %c42, %b46 ], [ %v43.b48, %b48 ]
%v29.b49 = phi float [ %c28, %b46 ], [ %v29.b48, %b48 ]
%v33.b49 = phi double [ %c32, %b46 ], [ %v33.b48, %b48 ]
%v8.b49 = phi <4 x i32> [ %c59, %b46 ], [ %v8.b48, %b48 ]
%v24.b49 = phi <2 x i16> [ %c23, %b46 ], [ %v24.b48, %b48 ]
%v3.b49 = phi i32 [ %c2, %b46 ], [ %c171, %b48 ]
%v15.b49 = phi <8 x i32> [ %c14, %b46 ], [ %v15.b48, %b48 ]
%v36.b49 = phi i1 [ %c35, %b46 ], [ %v36.b48, %b48 ]
%v52.b49 = phi i32 [ %c60, %b46 ], [ %c172, %b48 ]
%v6.b49 = phi i32 [ %c5, %b46 ], [ %v6.b48, %b48 ]
%v7.b49 = phi i32 [ %c45, %b46 ], [ %v7.b48, %b48 ]
%c178 = add i32 %v7.b49, %v6.b49
%c179 = add i32 %v52.b49, 1
%c180 = icmp ule i32 %c179, 5
%c181 = and i32 %c178, 7
%c182 = icmp ult i32 %c181, 4
%c183 = and i1 %c180, %c182
br i1 %c183, label %b47, label %b50
b50:
%v33.b50 = phi double [ %c32, %body ], [ %v33.b49, %b49 ], [ %v33.b50, %b50 ]
%v8.b50 = phi <4 x i32> [ %a0, %body ], [ %v8.b49, %b49 ], [ %v8.b50, %b50 ]
%v7.b50 = phi i32 [ %c45, %body ], [ %c178, %b49 ], [ %v7.b50, %b50 ]
%v24.b50 = phi <2 x i16> [ %c23, %body ], [ %v24.b49, %b49 ], [ %v24.b50, %b50 ]
%v3.b50 = phi i32 [ %c2, %body ], [ %v3.b49, %b49 ], [ %v3.b50, %b50 ]
%v15.b50 = phi <8 x i32> [ %c14, %body ], [ %v15.b49, %b49 ], [ %v15.b50, %b50 ]
%v52.b50 = phi i32 [ 0, %body ], [ %c179, %b49 ], [ %c185, %b50 ]
%v36.b50 = phi i1 [ %c35, %body ], [ %v36.b49, %b49 ], [ %c184, %b50 ]
%c184 = add i1 %v36.b50, %v36.b50
%c185 = add i32 %v52.b50, 1
%c186 = icmp ule i32 %c185, 5
%c187 = and i1 %c186, %c184
br i1 %c187, label %b50, label %b51
b51:
%v36.b51 = phi i1 [ %c35, %b46 ], [ %v36.b67, %b68 ], [ %c184, %b50 ]
%v33.b51 = phi double [ %c32, %b46 ], [ %v33.b67, %b68 ], [ %v33.b50, %b50 ]
%v8.b51 = phi <4 x i32> [ %c59, %b46 ], [ %v8.b67, %b68 ], [ %v8.b50, %b50 ]
%v7.b51 = phi i32 [ %c45, %b46 ], [ %v7.b67, %b68 ], [ %v7.b50, %b50 ]
%v24.b51 = phi <2 x i16> [ %c23, %b46 ], [ %v24.b67, %b68 ], [ %v24.b50, %b50 ]
%v3.b51 = phi i32 [ %c2, %b46 ], [ %v3.b67, %b68 ], [ %v3.b50, %b50 ]
%v15.b51 = phi <8 x i32> [ %c14, %b46 ], [ %v15.b67, %b68 ], [ %v15.b50, %b50 ]
%c188 = extractelement <8 x i32> %v15.b51, i32 5
%c189 = xor i32 %v3.b51, %c188
%c190 = call i32 @llvm.fshl.i32(i32 %c189, i32 %c189, i32 5)
%c191 = add i32 %c190, 25
br label %b44
b44:
%v36.b44 = phi i1 [ %v36.b71, %b71 ], [ %v36.b51, %b51 ]
%v33.b44 = phi double [ %v33.b71, %b71 ], [ %v33.b51, %b51 ]
%v8.b44 = phi <4 x i32> [ %v8.b71, %b71 ], [ %v8.b51, %b51 ]
%v7.b44 = phi i32 [ %v7.b71, %b71 ], [ %v7.b51, %b51 ]
%v24.b44 = phi <2 x i16> [ %v24.b71, %b71 ], [ %v24.b51, %b51 ]
%v3.b44 = phi i32 [ %v3.b71, %b71 ], [ %c191, %b51 ]
%v15.b44 = phi <8 x i32> [ %v15.b71, %b71 ], [ %v15.b51, %b51 ]
%c192 = extractelement <8 x i32> %v15.b44, i32 7
%c193 = xor i32 %v3.b44, %c192
%c194 = call i32 @llvm.fshl.i32(i32 %c193, i32 %c193, i32 5)
%c195 = add i32 %c194, 60
%c196 = extractelement <2 x i16> %v24.b44, i32 0
%c197 = zext i16 %c196 to i32
%c198 = xor i32 %c195, %c197
%c199 = call i32 @llvm.fshl.i32(i32 %c198, i32 %c198, i32 5)
%c200 = add i32 %c199, 3
%c201 = xor i32 %c200, %v7.b44
%c202 = call i32 @llvm.fshl.i32(i32 %c201, i32 %c201, i32 5)
%c203 = add i32 %c202, 45
%c204 = extractelement <4 x i32> %v8.b44, i32 0
%c205 = xor i32 %c203, %c204
%c206 = call i32 @llvm.fshl.i32(i32 %c205, i32 %c205, i32 5)
%c207 = add i32 %c206, 56
%c208 = bitcast double %v33.b44 to i64
%c209 = lshr i64 %c208, 32
%c210 = add i64 %c208, %c209
%c211 = trunc i64 %c210 to i32
%c212 = xor i32 %c207, %c211
%c213 = call i32 @llvm.fshl.i32(i32 %c212, i32 %c212, i32 5)
%c214 = add i32 %c213, 58
%c215 = sext i1 %v36.b44 to i32
%c216 = xor i32 %c214, %c215
%c217 = call i32 @llvm.fshl.i32(i32 %c216, i32 %c216, i32 5)
%c218 = add i32 %c217, 36
%r = freeze i32 %c218
%r.raw = bitcast i32 %r to i32
store i32 %r.raw, ptr addrspace(1) %slot, align 16
ret void
}

