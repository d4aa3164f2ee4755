// The cache gives clang's result only while nothing that decides it has changed.
// RUN: rm -rf %t && mkdir -p %t/first '%t/odd #name' && cd %t && cp %s k.cl
// RUN: export WAVESIM_CACHE=%t/cache G_MESSAGES_DEBUG=all
// DEFINE: %{run} = wavesim run k.cl -Imissing -Ifirst '-Iodd #name' --block 1 --arg out=i32:1
// DEFINE: %{hit} = FileCheck %s --check-prefixes CHECK -DWHERE='is in'
// DEFINE: %{miss} = FileCheck %s --check-prefixes CHECK -DWHERE='is not in'
// CHECK: the code [[WHERE]] the cache
// CHECK: out[0]: [[OUT]]{{$}}

// RUN: echo '#define BASE 10' > 'odd #name/base.h'
// RUN: %{run} | %{miss} -DOUT=10
// RUN: touch k.cl 'odd #name/base.h' first/other.h && %{run} | %{hit} -DOUT=10
// RUN: %{run} -DMORE=1 | %{miss} -DOUT=11

// The working folder gives the source a second path.
// DEFINE: %{whole} = wavesim run %t/k.cl -I%t '-Iodd #name' --block 1 --arg out=i32:1
// RUN: %{whole} | %{miss} -DOUT=10
// RUN: touch k.cl && %{whole} | %{hit} -DOUT=10

// A header changes, but not its size or time.
// RUN: touch -r 'odd #name/base.h' time && echo '#define BASE 20' > 'odd #name/base.h'
// RUN: touch -r time 'odd #name/base.h' && %{run} | %{miss} -DOUT=20

// New headers hide it: in an earlier folder, in one that was not there, and beside the file.
// RUN: echo '#define BASE 30' > first/base.h && %{run} | %{miss} -DOUT=30
// RUN: mkdir missing && echo '#define BASE 40' > missing/base.h && %{run} | %{miss} -DOUT=40
// RUN: echo '#define BASE 50' > base.h && %{run} | %{miss} -DOUT=50

// A header that is only asked for appears, through the environment and then in a folder.
// RUN: mkdir extra && touch extra/asked.h && env CPATH=extra %{run} | %{miss} -DOUT=150
// RUN: touch first/asked.h && %{run} | %{miss} -DOUT=150

// A damaged entry is made again.
// RUN: sed -i 's/store i32 150/store i32 151/' cache/compiled/*
// RUN: %{run} | %{miss} -DOUT=150
// RUN: %{run} | %{hit} -DOUT=150

// The time is never the same.
// RUN: echo '#define BASE sizeof __TI''ME__' > base.h && %{run} && %{run} | %{miss} -DOUT=109
// RUN: echo '#define BASE 60' > base.h

// The cache is off, or cannot be written.
// RUN: env WAVESIM_CACHE=off %{run} | %{miss} -DOUT=160
// RUN: test ! -e off && env WAVESIM_CACHE=k.cl/cache %{run} | %{miss} -DOUT=160

// The oldest files make room, but not those that are someone else's.
// RUN: mkdir cache/sources && cd cache/sources
// RUN: truncate -s 300M 0123456789ab.cl abcdef012345.cl own.cl
// RUN: touch -d 2001-01-01 own.cl 0123456789ab.cl && touch -d 2002-01-01 abcdef012345.cl
// RUN: cd %t && %{run} && ls cache/sources | FileCheck %s --check-prefix LEFT --implicit-check-not=.cl
// RUN: rm -r cache/sources
// LEFT: abcdef012345.cl
// LEFT: own.cl

// The device libraries change.
// RUN: %{run} --cflag -v --cflag -DMORE=] 2> said || mkdir libraries
// RUN: ln -s $(grep -o '[^ ]*/ockl.bc' said | head -1 | xargs dirname)/* libraries
// RUN: export HIP_DEVICE_LIB_PATH=%t/libraries && %{run} && %{run} | %{hit} -DOUT=160
// RUN: ln -sf oclc_daz_opt_on.bc libraries/oclc_daz_opt_off.bc && %{run} | %{miss} -DOUT=160

#include "base.h"
#ifndef MORE
#define MORE 0
#endif
#if __has_include(<asked.h>)
#define ASKED 100
#else
#define ASKED 0
#endif

kernel void sum(global int *out)
{
    *out = BASE + MORE + ASKED;
}
