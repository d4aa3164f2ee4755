// Makes the functions of a listing, but for their lines.
#ifndef VIZ_LISTING_FUNCTIONS_H
#define VIZ_LISTING_FUNCTIONS_H

#include "viz/listing/listing.h"

// `files` is NULL without source.
VizFunction *function_of_ir(const IrFunction *ir, SourceFiles *files);
VizFunction *function_of_machine_code(Site inside);
void function_free(VizFunction *function);

#endif
