/* Products of tiles, with Intel's AMX.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_AMX_H
#define DAVIT_LIB_AMX_H

#include "abi/variant.h"

/* The service `multiply_tiles'.  */
int64_t amx_multiply_tiles (struct davit_host *, int64_t product, void *sums,
                            const void *rows, int64_t row_bytes,
                            const void *columns, int64_t count);

#endif
