/* How many threads this process should use.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CORES_H
#define DAVIT_LIB_CORES_H

enum
{
  MAX_THREADS = 1024
};

/* The number that was asked for, else the process's share of the machine.  It
   reads files.  */
int cores_available (void);

#endif
