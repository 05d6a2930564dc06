/* The grid kernel of examples/grid/matmul.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "../../examples/grid/matmul.h"

#include "matmul.h"
