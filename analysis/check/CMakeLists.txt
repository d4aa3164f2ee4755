wavesim_part(check USES sim uniformity rewrite PkgConfig::JANSSON)
