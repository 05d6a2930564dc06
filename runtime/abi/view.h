/* How a kernel's code outside its regions reaches data that may be on a GPU.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_VIEW_H
#define DAVIT_ABI_VIEW_H

#include <stdint.h>

enum davit_view_flag
{
  DAVIT_VIEW_READ = 1 << 0,
  DAVIT_VIEW_WRITTEN = 1 << 1,
  DAVIT_VIEW_ANY_POINTER = 1 << 2 /* It may be a device pointer.  */
};

/* An access stands between these two, and goes to the address that the first
   returns.  */
void *davit_view_begin (void *address, uint64_t bytes, int flags);
void davit_view_end (void *view, void *address, uint64_t bytes, int flags);

#endif
