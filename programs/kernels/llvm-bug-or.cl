// LLVM 22 folds x | -1 to x here.
kernel void set_bits(global uint2 *p)
{
    p[get_local_id(0)] |= (uint2)(256, ~0u);
}
