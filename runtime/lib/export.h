/* Marks the definition of a function that libdavit.map lists.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_EXPORT_H
#define DAVIT_LIB_EXPORT_H

#define EXPORT __attribute__ ((visibility ("default")))

#endif
