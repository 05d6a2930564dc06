/* Davit: choosing how many threads a kernel may use.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this.  */

#ifndef DAVIT_THREADS_H
#define DAVIT_THREADS_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

#ifdef DAVIT_IF_LINKED_

#ifdef __cplusplus
extern "C"
{
#endif

  /* Lets each later call of a kernel, from any thread, use at most COUNT
     threads, the caller included.  This overrides DAVIT_THREADS, and a COUNT
     below 1 brings back the default.  Returns the count that was set before,
     or 0 if none was.  Without libdavit it does nothing, and returns 0.  */
  int davit_set_threads (int count) DAVIT_IF_LINKED_;

#ifdef __cplusplus
}
#endif

#endif

#if !DAVIT_HAS_PLUGIN && !defined DAVIT_BUILDING_LIBRARY_

static __inline__ int
davit_set_threads_ (int count)
{
  (void)count;
  return DAVIT_CALL_IF_LINKED_ (davit_set_threads, (count), 0);
}

#define davit_set_threads davit_set_threads_

#endif

#endif
