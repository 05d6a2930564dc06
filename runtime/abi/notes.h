/* ELF notes that the plugin leaves for libdavit.
   SPDX-License-Identifier: MIT

   libdavit judges a program by the functions that it imports.  Where only the
   arguments of a call tell what it does, the plugin adds a note.  */

#ifndef DAVIT_ABI_NOTES_H
#define DAVIT_ABI_NOTES_H

#define DAVIT_NOTE_SECTION ".note.davit"
#define DAVIT_NOTE_OWNER "Davit"

enum
{
  /* The text names a function whose job the object does by other means.  */
  DAVIT_NOTE_ACTS_AS = 1,
  /* Some loop of a kernel has no guard because it cannot gain, and so would
     not see what an array holds on a GPU.  It has no text.  */
  DAVIT_NOTE_UNGUARDED,
  /* The text is two int32_t.  Each is the distance from itself: to the start
     of DAVIT_FUNCTION_SECTION, and to its end.  */
  DAVIT_NOTE_FUNCTIONS,
  /* The text is an int32_t: the distance from itself to a davit_built_ins.  */
  DAVIT_NOTE_BUILT_IN
};

#endif
