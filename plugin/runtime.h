/* The C code under runtime/ that the plugin is built from.
   SPDX-License-Identifier: GPL-3.0-or-later

   It is declared inside the namespace, where its `ir_type' and `value_range'
   hide GCC's.  */

#ifndef DAVIT_PLUGIN_RUNTIME_H
#define DAVIT_PLUGIN_RUNTIME_H

#include "plugin/gcc.h"

#include <stdbool.h>

namespace davit
{
extern "C"
{
#include "abi/description.h"
#include "abi/links.h"
#include "abi/reason.h"
#include "analysis/edit.h"
#include "analysis/libc.h"
#include "analysis/premise.h"
#include "analysis/range.h"
#include "ir/structure.h"
#include "ir/text.h"
#include "ir/variable.h"
#include "ir/verify.h"
#include "outline/calls.h"
#include "outline/constant.h"
#include "outline/continuation.h"
#include "outline/describe.h"
#include "outline/frame.h"
#include "outline/idiom.h"
#include "outline/memory.h"
#include "outline/object.h"
#include "outline/prospect.h"
#include "outline/survey.h"
#include "scalar/float-status.h"
#include "scalar/opt.h"
#include "scalar/resume.h"
}
} // namespace davit

#endif
