// The libraries' math functions, within the bounds of the OpenCL specification.
// RUN: python3 %S/Inputs/math_reference.py %s %t -DT=float
// RUN: python3 %S/Inputs/math_reference.py %s %t -DT=double
// RUN: wavesim check %s -DT=float | FileCheck %s --implicit-check-not modelled
// RUN: wavesim diff %s -DT=float --passes 'default<O3>' | FileCheck %s --implicit-check-not modelled
// RUN: %if llvm-22 %{ wavesim diff %s -DT=float -O0 --runs 2 --passes 'default<O3>' | FileCheck %s %}
// CHECK: 0 with findings, 0 inconclusive{{$}}
kernel void math(global T *out, global const T *in)
{
    size_t id = get_global_id(0), count = get_global_size(0);
    T x = in[id], y = in[count + id], part;
    out += id;
#define PUT(value) *out = (value), out += count;
    PUT(x / y) PUT(sqrt(x)) PUT(rsqrt(x)) PUT(cbrt(x)) PUT(hypot(x, y)) PUT(fmod(x, y)) PUT(remainder(x, y))
    PUT(exp(x)) PUT(exp2(x)) PUT(exp10(x)) PUT(expm1(x)) PUT(pow(x, y))
    PUT(log(x)) PUT(log2(x)) PUT(log10(x)) PUT(log1p(x))
    PUT(sin(x)) PUT(cos(x)) PUT(tan(x)) PUT((sincos(x, &part), part))
    PUT(asin(x)) PUT(acos(x)) PUT(atan(x)) PUT(atan2(x, y))
    PUT(sinh(x)) PUT(cosh(x)) PUT(tanh(x)) PUT(asinh(x)) PUT(acosh(x)) PUT(atanh(x))
    PUT(erf(x)) PUT(erfc(x)) PUT(tgamma(x))
    PUT(floor(x)) PUT(ceil(x)) PUT(rint(x)) PUT(fmin(x, y)) PUT(modf(x, &part))
}
