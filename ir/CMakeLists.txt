wavesim_part(ir USES llvm PkgConfig::GLIB)
