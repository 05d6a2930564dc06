/* The plugin's arguments, -fplugin-arg-davit-KEY[=VALUE].
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PLUGIN_ARGUMENTS_H
#define DAVIT_PLUGIN_ARGUMENTS_H

#include "plugin/gcc.h"

namespace davit
{

struct arguments
{
  /* Globs.  */
  std::vector<std::string> kernels;
  std::vector<std::string> selections; /* Files.  */
  /* What a profile lists: "HASH", or for a region "HASH:FILE:KERNEL".  */
  std::vector<std::string> only;
  bool trace = false;
  bool relaxed = false;
  bool all_loops = false;
  bool remarks = false;
  bool dump = false;
  bool no_narrow = false;
  bool unchecked = false;
  bool optional = false;
};

/* Reads PLUGIN's arguments, and gives an error for each bad one.  */
void parse_arguments (const plugin_name_args &plugin);

/* What parse_arguments found.  */
const arguments &plugin_arguments ();

} // namespace davit

#endif
