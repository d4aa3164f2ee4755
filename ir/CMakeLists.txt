# The C++ runtime, which LLVM needs anyway, demangles names.
wavesim_part(ir USES llvm PkgConfig::GLIB -l:libstdc++.so.6)
