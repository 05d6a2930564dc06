/* Random functions for the interpreter.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TEST_PROGRAMS_H
#define DAVIT_TEST_PROGRAMS_H

#include "dice.h"
#include "interpret.h"

enum
{
  /* The slots of inputs and outputs lie below this.  */
  PROGRAM_SLOTS = 20
};

/* Loops and branches on variables in memory, as the plugin writes them.  */
ir_function *scalar_program (arena *, dice *);

/* A loop of vector arithmetic, as the vectoriser writes it.  */
ir_function *vector_program (arena *, dice *);

/* Inputs for FN.  Its last pointer may be null.  */
void prepare_machine (const ir_function *fn, dice *, machine *);

#endif
