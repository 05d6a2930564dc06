/* Compiles that run beside the program.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_COMPILE_H
#define DAVIT_LIB_COMPILE_H

#include "lib/cache.h"

struct compile;

/* Starts to compile INFO for the SIGNATURE in text form; both must last.  The
   caller holds the process lock, and has called places_get.  Null if memory is
   short.  */
struct compile *compile_start (const struct davit_region_info *info,
                               const char *signature, bool background);

/* Whether as many are under way as may run in the background.  */
bool compile_is_crowded (void);

/* The CPU time of this process's compiles, with a guess for those under way.
 */
int64_t compile_total_time (void);

/* Whether it was started before a fork, and so will never end here.  */
bool compile_is_inherited (const struct compile *);

bool compile_has_ended (const struct compile *);

/* Whether it ends by the DEADLINE.  */
bool compile_await (const struct compile *, int64_t deadline);

/* Starts it again elsewhere, if it has found its directory unfit.  Returns
   whether it has ended for good.  The caller holds the process lock.  */
bool compile_conclude (struct compile *);

/* Loads what a compile that has ended made, or says why there is nothing.
   Several threads may do so at once.  */
struct product compile_load (const struct compile *);

/* Whether it ended without compiling, as another process had done that.  */
bool compile_was_spared (const struct compile *);

/* Removes any temporary files, once its product has been loaded.  */
void compile_discard (struct compile *);

void compile_after_fork (void);

#endif
