/* Davit: operators, and builds that leave out those which are not needed.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this.  Without the plugin everything is
   selected, but nothing is registered: lookups give null.

     DAVIT_OPERATOR ("nn::add.out")
     int add_out (tensor *out, const tensor *a, const tensor *b) { ... }

     binary_fn *add = DAVIT_OPERATOR_FIND (binary_fn, "nn::add.out");
     if (!add)
       puts (davit_operator_error ());  */

#ifndef DAVIT_OPERATORS_H
#define DAVIT_OPERATORS_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

#include <stddef.h>

#ifdef __cplusplus
extern "C"
{
#endif

/* Registers a function under a name.  Options may follow the name:

   "training"      It is kept only if the operator is selected for training.
   "key=v1/6;0,1"  It is one of several implementations.  Every unit that
                   defines one must declare them all.  */
#define DAVIT_OPERATOR(...) DAVIT_ATTRIBUTE_ (davit_operator (__VA_ARGS__))

/* Registers a static object, such as a table of methods, under NAME.  */
#define DAVIT_CLASS(name) DAVIT_ATTRIBUTE_ (davit_class (name))

#if DAVIT_HAS_PLUGIN

  /* Whether the selection has DTYPE under TAG, or the feature NAME.  The
     arguments are constant strings.  The plugin folds each call, at -O0 too,
     and removes the code that a 0 cuts off.  */
  int davit_dtype_selected (const char *tag, const char *dtype)
      __attribute__ ((__leaf__, __nothrow__));
  int davit_feature_selected (const char *name)
      __attribute__ ((__leaf__, __nothrow__));

/* A string that is the same for the same function TYPE, however it is spelt.
   It is null without the plugin.  */
#define DAVIT_SIGNATURE(type) davit_signature_ (0, (__typeof__ (type) *)0)
  const char *davit_signature_ (int, ...)
      __attribute__ ((__leaf__, __nothrow__));

#else
#define davit_dtype_selected(tag, dtype) ((void)(tag), (void)(dtype), 1)
#define davit_feature_selected(name) ((void)(name), 1)
#define DAVIT_SIGNATURE(type) ((const char *)0)
#endif

  /* Lookups see the program and every library that is loaded, and may be
     called from any thread.  A result lasts until its library is unloaded.  */

  /* The default implementation of the operator NAME, or null.  */
  void *davit_operator_find (const char *name);

  /* The first implementation whose key agrees with KEY after the '/', else the
     default one, else null.  */
  void *davit_operator_find_key (const char *name, const char *key);

  /* The same, but null unless the function has SIGNATURE.  A null KEY asks for
     the default, and a null SIGNATURE for no check.  */
  void *davit_operator_find_checked (const char *name, const char *key,
                                     const char *signature);

/* A pointer to the function TYPE, or null if the operator has another.  */
#define DAVIT_OPERATOR_FIND(type, name) DAVIT_OPERATOR_FIND_KEY (type, name, 0)
#define DAVIT_OPERATOR_FIND_KEY(type, name, key)                              \
  (__extension__(__typeof__ (type) *)                                         \
       davit_operator_find_checked (name, key, DAVIT_SIGNATURE (type)))

  /* The object that is registered as the class NAME, or null.  */
  void *davit_class_find (const char *name);

  /* Why this thread's last lookup gave null, or null if it did not.  The text
     lasts until its next lookup.  */
  const char *davit_operator_error (void);

  struct davit_operator_info
  {
    const char *name, *key, *signature, *file;
    unsigned line;
    int is_for_training;
  };

  /* Describes the first CAPACITY implementations, in the order of their names,
     and returns how many there are in all.  */
  size_t davit_operator_list (struct davit_operator_info *into,
                              size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
