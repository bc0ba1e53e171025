"""many_functions.py [FAULTY...]: prints two modules of 60 functions. Those with the given numbers have no rule."""

import sys

for target in ('"amdgcn-amd-amdhsa", "gfx1100"', '"spirv-unknown-vulkan1.3-compute", ""'):
    print(f"module attributes {{gmir.target = #gmir.target<{target}>}} {{")
    for i in range(60):
        # Sizes differ, so that functions finish out of order.
        own = f"vector<{1 + i * 7 % 9}xi{17 + i * 29 % 80}>"
        print(f"  gmir.func @f{i}(%a: {own}, %x: f64) -> ({own}, f64) {{")
        print(f"    %b = gmir.mul %a, %a : {own}\n    %c = gmir.smax %a, %b : {own}")
        print(f"    %y = gmir.{'ftan' if str(i) in sys.argv[1:] else 'fabs'} %x : f64")
        print(f"    gmir.return %c, %y : {own}, f64\n  }}")
    print("}")
