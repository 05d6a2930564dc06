/* The grid kernel of examples/grid/add.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "../../examples/grid/add.h"

#include "add.h"
