/* How many threads this process should use.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CORES_H
#define DAVIT_LIB_CORES_H

enum
{
  MAX_THREADS = 1024
};

/* The number that was asked for, else the process's share of the machine.  The
   first time, it reads files.  */
int cores_available (void);

/* The same if it is at hand, else 0.  */
int cores_known (void);

void cores_after_fork (void);

#endif
