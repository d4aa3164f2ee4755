// A failed expectation names its line, and ends the program.
#ifndef TESTS_LIT_EXEC_HIP_INPUTS_EXPECT_H
#define TESTS_LIT_EXEC_HIP_INPUTS_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(9)))
#define OK(call) EXPECT((call) == hipSuccess)
#define FAILS(error, call) EXPECT((call) == (error) && hipGetLastError() == (error))

#endif
