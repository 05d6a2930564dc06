/* A run report as one HTML page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_REPORT_HTML_H
#define DAVIT_TOOL_REPORT_HTML_H

#include <stdio.h>

#include "tool/report-words.h"

/* Writes a page that needs no other file.  REPORT is ranked.  */
void report_write_html (arena *, FILE *, const char *summary, accounts);

#endif
