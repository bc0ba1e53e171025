; The stock Legalizer is out of the pipeline, unless it is asked for.
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -time-passes --emit=obj -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OURS --implicit-check-not='  Legalizer' --implicit-check-not='gmir Legalizer'
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -time-passes --legalizer=llvm --emit=obj -o %t.stock.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STOCK --implicit-check-not=gmir
; OURS: gmir Legalizer
; STOCK: {{  Legalizer$}}

; RUN: llvm-objdump -d %t.o | FileCheck %s
; CHECK: <sum>:
; CHECK: v_add_co_u32

; Standard input, a byte order mark, CRLF line ends and each level work.
; RUN: sed '1s/^/\xef\xbb\xbf/' %s | gisel-opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --emit=obj | cmp - %t.o
; RUN: iconv -t UTF-16 %s | %exits 1 gisel-opt --emit=obj 2>&1 | grep 'is UTF-16; save it as UTF-8'
; RUN: sed 's/$/\r/' %s | gisel-opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --emit=obj | cmp - %t.o
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 --emit=obj -o %t.O0.o && not cmp %t.O0.o %t.o
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O3 --emit=obj | cmp - %t.o

; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 --emit=asm | FileCheck %s --check-prefix=WAVE64
; WAVE64: v_add_co_u32 v0, vcc, v0, v2

define i48 @sum(i48 %x, i48 %y) {
  %r = add i48 %x, %y
  ret i48 %r
}
