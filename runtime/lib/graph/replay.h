/* Taking down the arguments of a call of any type, and making it later.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_REPLAY_H
#define DAVIT_LIB_GRAPH_REPLAY_H

#include <stddef.h>
#include <stdint.h>

enum
{
  STACK_ALIGNMENT = 16
};

/* All that the calling convention may pass arguments in.  */
struct registers
{
  uint64_t vectors[8][2];
  uint64_t integers[8];
};

/* May be called as a function of any type that returns void.  It passes what
   it was given on to call_was_recorded.  */
void record_call (void);
void call_was_recorded (const struct registers *, const uint64_t *stack);

/* Calls FUNCTION with the arguments in REGISTERS and in the BYTES at STACK, a
   multiple of STACK_ALIGNMENT.  */
void replay_call (void (*function) (void), const struct registers *registers,
                  const uint64_t *stack, size_t bytes);

#endif
