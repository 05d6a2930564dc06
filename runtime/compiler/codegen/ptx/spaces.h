/* Which of the GPU's memories each pointer of a launch points into.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_PTX_SPACES_H
#define DAVIT_CODEGEN_PTX_SPACES_H

#include "ir/ir.h"

/* A pointer holds an address within its space.  A generic one may be into any
   of them.  */
typedef enum address_space
{
  SPACE_GENERIC,
  SPACE_GLOBAL,
  SPACE_SHARED,
  SPACE_LOCAL
} address_space;

typedef struct space_analysis space_analysis;

space_analysis *space_analysis_new (arena *, const ir_node *launch);
address_space space_of (space_analysis *, const ir_node *pointer);

/* Whether POINTER may be into a `local', generic or not.  */
bool may_be_local (space_analysis *, const ir_node *pointer);

#endif
