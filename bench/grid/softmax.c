/* The grid kernel of examples/grid/softmax.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "../../examples/grid/softmax.h"

#include "softmax.h"
