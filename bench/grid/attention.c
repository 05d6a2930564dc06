/* The grid kernel of examples/grid/attention.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "../../examples/grid/attention.h"

#include "attention.h"
