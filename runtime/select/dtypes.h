/* The dtypes that kernel keys imply, as in ExecuTorch's files.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SELECT_DTYPES_H
#define DAVIT_SELECT_DTYPES_H

#include "select/selection.h"

/* Whether a code in kernel keys stands for NAME.  */
bool select_is_dtype (const char *name);

/* Works out IMPLIED_DTYPES afresh.  */
void selection_imply_dtypes (selection *);

#endif
