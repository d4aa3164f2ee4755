wavesim_part(uniformity USES ir)
