// RUN: gisel-opt %s --split-input-file --verify-diagnostics

gmir.func @f(%x: i8) {
  // expected-error @+1 {{needs 'i8' to be wider than 'i8'}}
  %r = gmir.zext %x : i8 to i8
  gmir.return
}

// -----

gmir.func @f(%x: vector<2xi8>) {
  // expected-error @+1 {{same vector length}}
  %r = gmir.zext %x : vector<2xi8> to vector<3xi16>
  gmir.return
}

// -----

gmir.func @f(%x: i24) {
  // expected-error @+1 {{must be float, i16, i32, i64}}
  %r = gmir.fadd %x, %x : i24
  gmir.return
}

// -----

gmir.func @f(%x: f32) {
  // expected-error @+1 {{must be integer or vector of integers}}
  %r = gmir.add %x, %x : f32
  gmir.return
}

// -----

// expected-error @+1 {{cannot take or return 'vector<[4]xi8>'}}
gmir.func private @f(vector<[4]xi8>)

// -----

gmir.func @f(%x: i24) {
  // expected-error @+1 {{to have the same size}}
  %r = gmir.bitcast %x : i24 to f32
  gmir.return
}

// -----

gmir.func @f(%x: i12) {
  // expected-error @+1 {{needs lanes of whole bytes}}
  %r = gmir.bswap %x : i12
  gmir.return
}

// -----

gmir.func @f(%x: i12) {
  // expected-error @+1 {{needs a bit count from 1 to 12}}
  %r = gmir.sext_inreg %x, 13 : i12
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{constant does not fit in 'i8'}}
  %r = gmir.constant 256 : i8
  gmir.return
}

// -----

gmir.func @f(%x: i8) {
  // expected-error @+1 {{add up to 'i24'}}
  %r = gmir.merge_values %x, %x : i8 to i24
  gmir.return
}

// -----

gmir.func @f(%x: i16) {
  // expected-error @+1 {{to be a lane of}}
  %r = gmir.build_vector %x, %x : i16 to vector<2xf16>
  gmir.return
}

// -----

gmir.func @f(%x: i16) {
  // expected-error @+1 {{one operand for each lane}}
  %r = gmir.build_vector_trunc %x : i16 to vector<2xi8>
  gmir.return
}

// -----

gmir.func @f(%x: i16) {
  // expected-error @+1 {{reaches past the end}}
  %r = gmir.extract %x[9] : i16 to i8
  gmir.return
}

// -----

gmir.func @f(%x: vector<2xi8>) {
  // expected-error @+1 {{has no lane 4 to pick}}
  %r = gmir.shuffle_vector %x, %x [0, 4] : vector<2xi8> to vector<2xi8>
  gmir.return
}

// -----

gmir.func @f(%c: vector<2xi1>, %x: i8) {
  // expected-error @+1 {{one condition, or one for each lane}}
  %r = gmir.select %c, %x, %x : vector<2xi1>, i8
  gmir.return
}

// -----

gmir.func @f(%x: !gmir.struct<i8>) {
  // expected-error @+1 {{needs a path to a member}}
  %r = gmir.extractvalue %x[1] : !gmir.struct<i8> to i8
  gmir.return
}

// -----

gmir.func @f(%x: i8) {
  // expected-error @+1 {{lies in no operand}}
  %r = gmir.repack (%x) [0[4, 8]] : (i8) -> i8
  gmir.return
}

// -----

gmir.func @f(%x: i8) {
  // expected-error @+1 {{runs that add up to 'i9'}}
  %r = gmir.repack (%x) [0[0, 8]] : (i8) -> i9
  gmir.return
}

// -----

gmir.func @f(%p: !gmir.ptr<1, 64>) {
  // expected-error @+1 {{wrong kind of memory access}}
  %r = gmir.load %p <store i8 align 1> : !gmir.ptr<1, 64> to i8
  gmir.return
}

// -----

gmir.func @f(%p: !gmir.ptr<1, 64>) {
  // expected-error @+1 {{to be wider than 'i16'}}
  %r = gmir.load %p <load i16 align 1> : !gmir.ptr<1, 64> to i8
  gmir.return
}

// -----

gmir.func @f(%p: !gmir.ptr<1, 64>) {
  // expected-error @+1 {{power of two}}
  %r = gmir.load %p <load i8 align 3> : !gmir.ptr<1, 64> to i8
  gmir.return
}

// -----

gmir.func @f(%p: !gmir.ptr<1, 64>, %x: i32) {
  // expected-error @+1 {{needs an atomic ordering}}
  %r = gmir.atomicrmw_add %p, %x <load store i32 align 4> : !gmir.ptr<1, 64>, i32
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{other values than its instruction lists}}
  gmir.instr "COPY"(def) : () -> ()
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{cannot name a block}}
  gmir.instr "G_BR"(block<0>) : () -> ()
  gmir.return
}

// -----

gmir.func @f(%x: i32) {
  // expected-error @+1 {{needs a pointer as operand 0}}
  gmir.memset (%x, %x, %x, 0) [<store ? align 1>] : (i32, i32, i32) -> ()
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{wrong kinds of operands}}
  gmir.fence (1) : () -> ()
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{matches no result}}
  %r = gmir.terminator_result 0 : i32
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{which is no gmir.func}}
  gmir.call @nowhere() : () -> ()
  gmir.return
}

// -----

gmir.func @f() {
  // expected-error @+1 {{has no successor 0}}
  gmir.terminator ["G_BR"(block<0>)] : () -> ()
}

// -----

gmir.func @f() -> i8 {
  // expected-error @+1 {{does not match the function's result types}}
  gmir.return
}

// -----

// expected-error @+1 {{unknown float modes 'fast'}}
gmir.func private @f() attributes {modes = "fast"}

// -----

// expected-error @+1 {{has more initial bytes than its type}}
gmir.global @g <i16 align 2> in 1 bytes [1, 2, 3]

// -----

// expected-error @+1 {{cannot be external and have an initial value}}
gmir.global external @g <i16 align 2> in 1 bytes [1]

// -----

// expected-error @+1 {{needs a set, a binding and a count}}
gmir.global external @g <i32 align 4> in 11 binding [0, 1]

// -----

// expected-error @+1 {{alignment must be a power of two}}
gmir.global @g <i32 align 3> in 1

// -----

gmir.global @g <i32 align 4> in 1
gmir.func @f() {
  // expected-error @+1 {{names no gmir.global in address space 3}}
  %p = gmir.address_of @g : !gmir.ptr<3, 64>
  gmir.return
}

// -----

gmir.func @f(%x: i8) {
  // expected-error @+1 {{has the wrong type for member 1}}
  %s = gmir.build_aggregate (%x, %x) : (i8, i8) -> !gmir.struct<i8, i16>
  gmir.return
}

// -----

gmir.func @f(%x: f32) {
  // expected-error @+1 {{needs operands with as many lanes as the result}}
  %r = gmir.lanewise "GL.Fract"(%x) : (f32) -> vector<2xf32>
  gmir.return
}

// -----

gmir.func @f(%p: !gmir.ptr<1, 64>) {
  // expected-error @+1 {{needs a plain access to an aggregate in memory}}
  %s = gmir.load %p <load i16 align 2> : !gmir.ptr<1, 64> to !gmir.struct<i8, i8>
  gmir.return
}

// -----

// expected-error @+1 {{gmir.workgroup_size must be three positive i32}}
gmir.func private @f() attributes {gmir.workgroup_size = array<i32: 1, 0, 1>}

// -----

gmir.func @f(%x: i8) {
  // expected-error @+1 {{type mismatch for bb argument #0}}
  gmir.br ^next(%x : i8)
^next(%y: i16):
  gmir.return
}

// -----

gmir.func @f(%x: i8) {
  // expected-error @+1 {{operand #0 must be 1-bit}}
  "gmir.brcond"(%x)[^next, ^next] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^next:
  gmir.return
}
