"""Finds the CPU drivers that scripts/setup installs."""

from __future__ import annotations

import platform
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def vulkan() -> dict[str, str]:
    """The environment that chooses lavapipe. Empty if it is not installed."""
    manifest = Path(f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json")
    return {"VK_ICD_FILENAMES": str(manifest), "MESA_SHADER_CACHE_DISABLE": "true"} if manifest.exists() else {}


def opencl(cache: Path) -> dict[str, str]:
    """The environment that chooses PoCL. Empty if it is not installed."""
    vendors = ROOT / ".deps/pocl/etc/OpenCL/vendors"
    if not (vendors / "pocl.icd").exists():
        return {}
    return {"OCL_ICD_VENDORS": str(vendors), "POCL_CACHE_DIR": str(cache)}
