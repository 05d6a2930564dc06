/* The symbols of one unit or of many, what each uses, and which of them a
   selection keeps.
   SPDX-License-Identifier: GPL-3.0-or-later

   The plugin builds this from GCC's symbol table and stores it in the object;
   `davit select' joins what it finds in objects.  So both judge alike.  */

#ifndef DAVIT_SELECT_PROGRAM_H
#define DAVIT_SELECT_PROGRAM_H

#include "abi/table.h"
#include "select/selection.h"

typedef struct program_symbol program_symbol;

/* One `davit_operator' or `davit_class' on a definition.  */
typedef struct registration
{
  const char *name, *key, *signature;
  select_place place;
  unsigned flags; /* Of enum davit_table_flag.  */
  program_symbol *symbol;
  enum davit_note_type absence; /* Why program_apply did not list it, or 0.  */
} registration;

typedef VEC (registration *) registrations;

/* A call of `davit_dtype_selected', or with no tag of
   `davit_feature_selected'.  */
typedef struct program_test
{
  const char *tag, *name;
} program_test;

typedef struct program_unit
{
  const char *source;
  const char *object; /* The file that it was read from, if any.  */
  name_map locals;    /* To program_symbol.  */
} program_unit;

struct program_symbol
{
  const char *name;
  unsigned index;     /* In the program's symbols.  */
  program_unit *unit; /* Where it is defined, or null.  */
  bool is_public;
  bool is_pinned;  /* It stays although nothing uses it.  */
  bool is_omitted; /* Its unit was built without it.  */
  VEC (program_symbol *) uses;
  registrations entries;
  VEC (program_test) tests;

  /* What program_keep found.  */
  bool is_kept;
  const program_symbol *kept_for; /* Its user, unless it needs none.  */
};

typedef VEC (program_symbol *) program_symbols;

typedef struct program
{
  arena *memory;
  program_symbols symbols;
  registrations entries;
  name_map namesakes;       /* From a name to its registrations.  */
  name_map publics;         /* To program_symbol.  */
  name_map implementations; /* From an operator to its select_keys.  */
} program;

/* Building.  Strings are not copied.  */

program *program_new (arena *);
program_unit *program_add_unit (program *, const char *source,
                                const char *object);

/* The symbol that NAME means in UNIT.  */
program_symbol *program_intern (program *, program_unit *, const char *name,
                                bool is_public);

/* Notes that the operator NAME has an implementation with KEY somewhere.  */
void program_declare (program *, const char *name, const char *key);

void program_register (program *, registration);

/* Whether no lookup could tell LEFT from RIGHT.  */
bool registrations_clash (const registration *left, const registration *right);

/* The first registration before LATER that clashes with it, or null.  */
const registration *program_find_rival (const program *,
                                        const registration *later);

/* Judging.  */

typedef enum verdict
{
  VERDICT_LISTED,
  VERDICT_NOT_ROOT, /* Selected, but not for the table.  */
  VERDICT_NOT_SELECTED,
  VERDICT_NOT_FOR_TRAINING,
  VERDICT_OTHER_KEY
} verdict;

verdict program_judge (const program *, const selection *,
                       const registration *);

static inline bool
verdict_selects (verdict judged)
{
  return judged <= VERDICT_NOT_ROOT;
}

/* Whether the selection itself asks for SYMBOL.  */
bool program_is_selected (const program *, const selection *,
                          const program_symbol *symbol);

/* Finds the symbols that are selected or beyond any selection, and all that
   they use.  */
void program_keep (program *, const selection *);

/* Keeps as program_keep does, and marks the other definitions as omitted, and
   the registrations that stay out of the table as unlisted.  */
void program_apply (program *, const selection *);

/* Adds to the selection each operator and class that program_keep keeps only
   because it is used.  */
void program_close (program *, selection *);

/* The symbols that SOURCES use, directly or by way of those for which
   IS_BARRIER, if given, is false.  Nearer ones come first.  */
program_symbols program_reach (const program *, program_symbols sources,
                               bool (*is_barrier) (const program_symbol *));

/* Whether SYMBOL stays under every selection, even if nothing uses it.  */
bool symbol_is_fixed (const program_symbol *symbol);

bool symbol_is_registered (const program_symbol *symbol);

/* Words for messages.  */

/* "operator" or "class".  */
const char *registration_kind (const registration *);

/* Its name, and its key unless that is the default.  */
const char *registration_label (arena *, const registration *);

/* The label of its first registration, or else its own name.  */
const char *symbol_label (arena *, const program_symbol *);

#endif
