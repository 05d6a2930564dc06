/* An interpreter of the IR's integer and memory ops, for tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TEST_INTERPRET_H
#define DAVIT_TEST_INTERPRET_H

#include "ir/ir.h"

enum
{
  MACHINE_LANES = 16,
  MACHINE_SLOTS = 32,
  MACHINE_BYTES = 2048,
  /* Addresses from here on are good, for MACHINE_BYTES.  */
  MACHINE_BASE = 0x10000 - MACHINE_BYTES / 2
};

typedef struct machine
{
  ir_int slots[MACHINE_SLOTS];
  unsigned char memory[2 * MACHINE_BYTES]; /* The second half is for locals. */
  unsigned fuel;                           /* How many more nodes may run.  */
  /* Whether an unspecified value ends the run, as it does for a source
     program.  If not, it is a misleading one.  */
  bool strict;
} machine;

/* Runs FN.  Returns null, or why it could not finish.  */
const char *interpret (const ir_function *fn, machine *);

#endif
