/* The job of which this process may be one rank, under MPI or Slurm.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_RANKS_H
#define DAVIT_LIB_RANKS_H

#include <sys/types.h>

struct ranks
{
  int count;      /* On this machine; 0 if there is no job.  */
  int cpus;       /* What the job says that it has here, or 0.  */
  pid_t launcher; /* What started them all, or 0 if that is out of sight.  */
};

/* It reads files.  */
struct ranks ranks_find (void);

#endif
