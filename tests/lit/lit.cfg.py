# Tests of the command line. ctest passes the build folder and LLVM's bin folder:
#   lit -v -Dbuild=$PWD/build -Dllvm=/usr/lib/llvm-22/bin -Dmajor=22 tests/lit
import glob
import os
import shutil

import lit
import lit.formats

build = os.path.abspath(lit_config.params["build"])
here = os.path.dirname(__file__)
root = os.path.dirname(os.path.dirname(here))

config.name = "wavesim"
# The tests are written for bash, which lit 23 and later run only when told twice.
forced = {"force_execute_external": True} if lit.__versioninfo__[0] >= 23 else {}
config.test_format = lit.formats.ShTest(execute_external=True, **forced)
config.suffixes = [".ll", ".cl", ".hip", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.join(build, "tests", "lit")
# GLib's own allocator hides leaks from the sanitizers, and passes memory between threads under locks they cannot see.
config.environment["G_SLICE"] = "always-malloc"
config.environment["WAVESIM_CACHE"] = os.path.join(build, "tests", "cache")
config.environment["PATH"] = os.pathsep.join(
    [build, os.path.join(here, "Inputs", "bin"), lit_config.params["llvm"], os.environ["PATH"]]
)
if lit_config.params.get("engine") == "portable":
    config.environment["WAVESIM_PORTABLE"] = "1"
    config.available_features.add("portable")
    # These test what lies around the engine. The other folders and the unit tests hold both engines.
    config.excludes += ["builtin", "exec", "fuzz", "input", "install", "launch", "source", "viewing"]
if lit_config.params.get("viewer") != "OFF":
    config.available_features.add("viewer")
config.available_features.add("llvm-" + lit_config.params["major"])
if shutil.which("oclgrind-kernel"):
    config.available_features.add("oclgrind")
# Later versions of HIP have another binary interface.
config.hip_runtime = glob.glob("/usr/lib/*/libamdhip64.so.5")
if config.hip_runtime and shutil.which("hipcc"):
    config.available_features.add("hip-runtime")
config.substitutions += [
    ("%major", lit_config.params["major"]),
    ("%kernels", os.path.join(root, "programs", "kernels")),
    ("%inputs", os.path.join(here, "Inputs")),
    ("%root", root),
    ("%build", build),
]

# A folder of LLVM's own tests, which are not part of this project.
if os.environ.get("WAVESIM_LLVM_TESTS"):
    config.available_features.add("llvm-tests")
    config.substitutions.append(("%llvm-tests", os.environ["WAVESIM_LLVM_TESTS"]))

# An opt of a later LLVM than wavesim's, as ./dev test-main provides.
if os.environ.get("WAVESIM_NEWER_OPT"):
    config.available_features.add("newer-opt")
    config.substitutions.append(("%newer-opt", os.environ["WAVESIM_NEWER_OPT"]))

# AddressSanitizer cannot start under a cap on address space.
if lit_config.params.get("sanitizers") == "ON":
    config.available_features.add("sanitizers")
