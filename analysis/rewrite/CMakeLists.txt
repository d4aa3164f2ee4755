wavesim_part(rewrite USES ir uniformity)
