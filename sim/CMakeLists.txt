wavesim_part(sim USES ir m)
