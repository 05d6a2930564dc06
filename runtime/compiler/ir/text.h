/* The IR's text form, which parses back.  doc/ir.md describes it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_TEXT_H
#define DAVIT_IR_TEXT_H

#include <stdio.h>

#include "ir/ir.h"

typedef struct ir_print_options
{
  bool locations;
  /* Unless null, gives a comment for NODE's line, or null.  */
  const char *(*comment) (void *context, const ir_node *node);
  void *context;
} ir_print_options;

/* OPTIONS may be null.  FN need not be valid.  */
void ir_print (FILE *, const ir_function *fn, const ir_print_options *options);

/* The function in TEXT; or null, with "LINE:COLUMN: cause" in *ERROR.  */
ir_function *ir_parse (arena *, const char *text, const char **error);

#endif
