"""Writes the tables of Grammar.cpp from the grammars of SPIRV-Headers.

usage: grammar.py FOLDER OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
NEVER_CORE = 255
# The classes of instructions that give a module its shape.
DECLARATIONS = {"Annotation", "Constant-Creation", "Control-Flow", "Debug", "Extension", "Function", "Mode-Setting",
                "Type-Declaration"}


def extension(name: str, **fields: Any) -> Entry:
    return {"extensions": [name], "version": "None", **fields}


def matrix_op(name: str, opcode: int, kinds: str) -> Entry:
    return {"opname": name, "opcode": opcode, "capabilities": ["CooperativeMatrixKHR"], "version": "None",
            "operands": [{"kind": kind} for kind in kinds.split()]}


# What Debian 12's headers lack, or state too narrowly.
LATER_INSTRUCTIONS = [
    matrix_op("OpCooperativeMatrixLoadKHR", 4457, "IdResultType IdResult IdRef IdRef IdRef? MemoryAccess?"),
    matrix_op("OpCooperativeMatrixStoreKHR", 4458, "IdRef IdRef IdRef IdRef? MemoryAccess?"),
    matrix_op("OpCooperativeMatrixMulAddKHR", 4459, "IdResultType IdResult IdRef IdRef IdRef LiteralInteger?"),
    matrix_op("OpCooperativeMatrixLengthKHR", 4460, "IdResultType IdResult IdRef"),
]
LATER_ENUMERANTS = {
    "Capability": [{"enumerant": "Groups", "value": 18},
                   extension("SPV_KHR_shader_clock", enumerant="ShaderClockKHR", value=5055),
                   extension("SPV_KHR_bfloat16", enumerant="BFloat16TypeKHR", value=5116),
                   extension("SPV_KHR_bfloat16", enumerant="BFloat16CooperativeMatrixKHR", value=5118),
                   extension("SPV_KHR_cooperative_matrix", enumerant="CooperativeMatrixKHR", value=6022)],
    "ExecutionMode": [extension("SPV_KHR_maximal_reconvergence", enumerant="MaximallyReconvergesKHR", value=6023,
                                capabilities=["Shader"])],
}


def spell_kinds(operands: list[Entry]) -> str:
    return " ".join(operand["kind"] + operand.get("quantifier", "") for operand in operands
                    if operand["kind"] not in ("IdResultType", "IdResult"))


def spell_needs(spellings: list[Entry]) -> str:
    """One thing may have several entries, of which only some name its extension."""
    def union(field: str) -> str:
        return " ".join(dict.fromkeys(name for entry in spellings for name in entry.get(field, [])))

    def minor(entry: Entry) -> int:
        version = entry.get("version", "None" if entry.get("extensions") else "1.0")
        return NEVER_CORE if version == "None" else int(version[2:])

    return f'{{"{union("capabilities")}", "{union("extensions")}", {min(map(minor, spellings))}}}'


def list_instructions(entries: list[Entry], prefix: str) -> dict[str, str]:
    rows = {}
    for entry in entries:
        operands = entry.get("operands", [])
        has_result = bool(prefix) or any(operand["kind"] == "IdResultType" for operand in operands)
        needs = spell_needs([other for other in entries if other["opcode"] == entry["opcode"]])
        is_callable = ((entry.get("class") not in DECLARATIONS or entry["opname"].startswith("OpDemote"))
                       and not entry["opname"].endswith(("Variable", "Chain")))
        for name in (entry["opname"], *entry.get("aliases", [])):
            rows[prefix + name.removeprefix("Op")] = (
                f'{entry["opcode"]}, {str(has_result).lower()}, {str(is_callable).lower()}, '
                f'"{spell_kinds(operands)}", {needs}')
    return rows


def list_enumerants(kind: Entry) -> dict[str, str]:
    later = LATER_ENUMERANTS.get(kind["kind"], [])
    entries = later + [entry for entry in kind.get("enumerants", [])
                       if all(entry["enumerant"] != other["enumerant"] for other in later)]
    rows = {}
    for entry in entries:
        needs = spell_needs([other for other in entries if other["value"] == entry["value"]])
        for name in (entry["enumerant"], *entry.get("aliases", [])):
            rows[name] = (f'{entry["value"]}, {str(kind["category"] == "BitEnum").lower()}, '
                          f'"{spell_kinds(entry.get("parameters", []))}", {needs}')
    return rows


def main(folder: Path, output: Path) -> None:
    def read(name: str) -> Any:
        return json.loads((folder / f"{name}.grammar.json").read_text(encoding="utf-8"))

    core = read("spirv.core")
    instructions = (list_instructions(LATER_INSTRUCTIONS + core["instructions"], "")
                    | list_instructions(read("extinst.glsl.std.450")["instructions"], "GL.")
                    | list_instructions(read("extinst.opencl.std.100")["instructions"], "CL."))
    lines = ["constexpr InstructionInfo instructions[] = {",
             *(f'{{"{name}", {row}}},' for name, row in sorted(instructions.items())),
             "};", "constexpr EnumerantInfo enumerants[] = {"]
    for kind in sorted(core["operand_kinds"], key=lambda each: str(each["kind"])):
        lines += (f'{{"{kind["kind"]}", "{name}", {row}}},' for name, row in list_enumerants(kind).items())
    output.write_text("\n".join([*lines, "};", ""]), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
