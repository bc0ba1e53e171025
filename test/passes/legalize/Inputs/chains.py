"""Prints two functions that return their argument the long way round."""

STEPS = 50000
VECTOR = f"vector<{STEPS}xi24>"

print("gmir.func @casts(%x0: i24) -> i24 {")
for step in range(STEPS):
    print(f"%v{step} = gmir.bitcast %x{step} : i24 to vector<3xi8>")
    print(f"%x{step + 1} = gmir.bitcast %v{step} : vector<3xi8> to i24")
print(f"gmir.return %x{STEPS} : i24\n}}")

print(f"gmir.func @insertions(%x: i24) -> i24 {{\n%v0 = gmir.implicit_def : {VECTOR}")
for step in range(STEPS):
    print(f"%i{step} = gmir.constant {step} : i32")
    print(f"%v{step + 1} = gmir.insert_vector_elt %x, %v{step}[%i{step}] : {VECTOR}, i32")
print(f"%r = gmir.extract_vector_elt %v{STEPS}[%i7] : {VECTOR}, i32\ngmir.return %r : i24\n}}")
