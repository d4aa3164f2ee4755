// What the host's processor can do.
#ifndef SIM_VALUE_PROCESSOR_H
#define SIM_VALUE_PROCESSOR_H

// Each includes those before it.
typedef enum { VECTORS_PORTABLE, VECTORS_AVX2, VECTORS_AVX512 } VectorExtension;

// The widest that it has, unless WAVESIM_PORTABLE or WAVESIM_NO_AVX512 is set.
VectorExtension processor_vectors(void);

#endif
