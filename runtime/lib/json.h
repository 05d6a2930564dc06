/* Writing JSON strings.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_JSON_H
#define DAVIT_LIB_JSON_H

#include <stdio.h>

/* Writes TEXT in quotes, or `null'.  Bytes that are not printable UTF-8 become
   escapes, so that the result is always valid.  */
void json_write_string (FILE *, const char *text);

#endif
