"""toy_programs.py FIRST COUNT: prints seeded functions of integers, without memory or calls, as LLVM IR."""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "grid"))
from programs import Program  # noqa: E402

UNARY = ("ctpop({0})", "bitreverse({0})", "ctlz({0}, i1 false)", "cttz({0}, i1 false)", "abs({0}, i1 false)")


def arithmetic(state, t):
    """What a small machine lacks."""
    x, y, kind = state.take(t), state.take(t), state.pick.randrange(4)
    if kind == 0:
        return state.emit(t, f"call {t} @llvm." + state.pick.choice(UNARY).format(f"{t} {x}"))
    if kind == 1:
        return state.emit(t, f"call {t} @llvm.fshl({t} {x}, {t} {y}, {t} {state.take(t)})")
    if kind == 2 or t.bits < 3 or t.size > 128:
        return state.emit(t, f"mul {t} {x}, {y}")
    odd = state.emit(t, f"or {t} {y}, {t.splat(1)}")[1]
    divisor = state.emit(t, f"and {t} {odd}, {t.splat(-3)}")[1]
    return state.emit(t, f"{state.pick.choice(('udiv', 'sdiv', 'urem', 'srem'))} {t} {x}, {divisor}")


first, count = map(int, sys.argv[1:])
for seed in range(first, first + count):
    state = Program(random.Random(seed), [])
    steps = (state.operation, state.operation, lambda t: arithmetic(state, t),
             state.branch, state.loop, state.aggregate)
    for _ in range(4):
        state.values.append(state.pick.choice(steps)(state.any_type()))
    result, total = state.values[-1]
    for value in state.values[3:-1]:
        total = state.emit(result, f"xor {result} {total}, {state.convert(value, result)[1]}")[1]
    parameters = ", ".join(f"{t} %a{number}" for number, t in enumerate(state.operands))
    print(f"define {result} @f{seed}({parameters}) {{", "body:", *filter(None, state.lines),
          f"ret {result} {total}", "}", sep="\n")
