wavesim_part(support support USES PkgConfig::GLIB)
wavesim_part(gpu gpu USES PkgConfig::GLIB)
wavesim_part(version version USES llvm PkgConfig::GLIB)
wavesim_part(ir . USES support gpu version)
# The C++ runtime, which LLVM needs anyway, demangles names.
target_link_libraries(support PRIVATE -l:libstdc++.so.6)
