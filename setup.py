"""Builds the compiled kernel, if there is a compiler. pyproject.toml holds everything else."""

from pathlib import Path

from setuptools import Extension, setup

SOURCES = Path("exactbound/float64")
# The proofs need each operation rounded once, as written. These flags follow the user's CFLAGS, and so override them.
FLAGS = ["-std=c11", "-O2", "-fno-fast-math", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]


def extension(name: str) -> Extension:
    folder = SOURCES / f"{name}_source"
    return Extension(
        f"exactbound.float64._{name}",
        sorted(path.as_posix() for path in folder.glob("*.c")),
        depends=sorted(path.as_posix() for path in folder.glob("*.h")),
        libraries=["m"],
        extra_compile_args=FLAGS,
        # Linked with fast-math, a library would switch the whole process to flush-to-zero as it loads.
        extra_link_args=["-O2", "-fno-fast-math", "-fno-unsafe-math-optimizations"],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        optional=True,
    )


setup(
    ext_modules=[extension(folder.name.removesuffix("_source")) for folder in sorted(SOURCES.glob("*_source"))],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
