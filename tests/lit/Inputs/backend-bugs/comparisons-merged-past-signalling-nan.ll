; Three comparisons with one bound become one of v_max3_f32. Its operands are not quieted first, so a
; signalling NaN hides its neighbour.

target triple = "amdgcn-amd-amdhsa"

define i1 @all_below(float %a, float %b, float %c, float %bound) {
  %first = fcmp ult float %a, %bound
  %second = fcmp ult float %b, %bound
  %third = fcmp ult float %c, %bound
  %both = and i1 %first, %second
  %all = and i1 %both, %third
  ret i1 %all
}
