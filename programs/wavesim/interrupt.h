// Lets a long command end in good order when it is told to stop.
#ifndef PROGRAMS_WAVESIM_INTERRUPT_H
#define PROGRAMS_WAVESIM_INTERRUPT_H

#include <stdbool.h>

// From now on SIGINT and SIGTERM only make the returned descriptor readable.
int interrupt_watch(void);
bool interrupt_has_come(int descriptor);

#endif
