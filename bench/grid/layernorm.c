/* The grid kernel of examples/grid/layernorm.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "../../examples/grid/layernorm.h"

#include "layernorm.h"
