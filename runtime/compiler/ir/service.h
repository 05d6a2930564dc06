/* Calling on libdavit's services for a device.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_SERVICE_H
#define DAVIT_IR_SERVICE_H

#include <stddef.h>

#include "abi/device.h"
#include "ir/build.h"

/* Adds a call of the member of davit_device at offset MEMBER, and a `decline'
   for when that fails.  Returns the call.  */
ir_node *ir_checked_service (ir_builder *, size_t member, unsigned count,
                             ir_node *const *arguments);

/* The same, with the member's name and one or more arguments.  */
/* The same with no check, for a question that may be answered with zero.  */
ir_node *ir_service (ir_builder *, size_t member, unsigned count,
                     ir_node *const *arguments);

#define IR_ASK_SERVICE(builder, member, argument)                             \
  ir_service (builder, offsetof (struct davit_device, member), 1,             \
              (ir_node *[]){ argument })

#define IR_CALL_SERVICE(builder, member, ...)                                 \
  ir_checked_service (builder, offsetof (struct davit_device, member),        \
                      sizeof ((ir_node *[]){ __VA_ARGS__ })                   \
                          / sizeof (ir_node *),                               \
                      (ir_node *[]){ __VA_ARGS__ })

#endif
