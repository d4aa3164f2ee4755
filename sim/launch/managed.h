// Clang makes a __managed__ variable `x` a null pointer, and puts its value in `x.managed`. A
// loader points the one at the other.
#ifndef SIM_LAUNCH_MANAGED_H
#define SIM_LAUNCH_MANAGED_H

#define MANAGED_SUFFIX ".managed"

#endif
