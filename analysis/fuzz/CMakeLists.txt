wavesim_part(fuzz USES check)
