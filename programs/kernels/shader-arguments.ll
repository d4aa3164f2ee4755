; A shader's argument is uniform if it is inreg, and per lane otherwise. A kernel's always is uniform.
;
;   wavesim analyze shader-arguments.ll
;   wavesim check shader-arguments.ll
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps float @shade(float inreg %brightness, float %colour) {
entry:
  %gain = fmul float %brightness, 2.0
  %lit = fmul float %colour, %gain
  ret float %lit
}
