"""What this processor can do with 8-bit integers."""

import platform
from functools import cache
from pathlib import Path


@cache
def has_vnni() -> bool:
    from numpy._core._multiarray_umath import __cpu_features__

    if __cpu_features__.get("AVX512VNNI"):
        return True
    # NumPy does not report the 256-bit form that recent laptops have; Linux does.
    description = Path("/proc/cpuinfo")
    return description.exists() and "avx_vnni" in description.read_text().split()


def safe_weight_bits() -> int:
    """Choose 7 bits on x86 without VNNI, which adds pairs of products in 16 bits: 2 x 255 x 127 overflows there."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64", "x86", "i386", "i686")
    return 7 if is_x86 and not has_vnni() else 8
