/* Davit: graphs of calls, which are built once and run many times.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this, and link with libdavit.

     davit_graph *graph = davit_graph_new ();
     float *hidden = davit_graph_buffer (graph, n * sizeof *hidden);
     DAVIT_GRAPH_CALL (graph, dense, hidden, input, weights, n);
     DAVIT_GRAPH_LAUNCH (graph, relu, (n / 256), output, hidden, 256);
     while (read_input (input))
       if (davit_graph_run (graph) != 0)
         puts (davit_graph_error (graph));
     davit_graph_free (graph);

   A run gives the bits of making the calls one after another.  The plugin
   works out what each call reads and writes.  Where it cannot, and without the
   plugin, a call runs alone, on the caller's thread.

   A function that gives an int gives 0, or -1 if it fails.  Once a step in
   building a graph has failed, the graph refuses all others and never runs, so
   it is enough to check davit_graph_run.  That holds for a null graph too.
   One thread at a time may use a graph.  */

#ifndef DAVIT_GRAPH_H
#define DAVIT_GRAPH_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

  typedef struct davit_graph davit_graph;

  /* One call in a graph.  It lasts as long as the graph.  */
  typedef struct davit_node davit_node;

  /* An empty graph, or null if memory is short.  */
  davit_graph *davit_graph_new (void);

  /* Frees GRAPH, with its nodes and buffers.  If one of its own nodes does
     this, it happens when the run ends.  */
  void davit_graph_free (davit_graph *graph);

/* DAVIT_GRAPH_CALL (GRAPH, FUNCTION, ARGUMENT...) adds the call FUNCTION
   (ARGUMENT...), and gives its node, or null.  FUNCTION is a kernel or any
   other function that returns void.  The arguments, at most 32, are checked,
   converted and copied now, as in a call.  What they point to is not used
   before a run.  */
#define DAVIT_GRAPH_CALL(graph, ...)                                          \
  DAVIT_GRAPH_ADD_ (graph, DAVIT_FIRST_ (__VA_ARGS__, ), 0, (1), __VA_ARGS__)

/* DAVIT_GRAPH_LAUNCH (GRAPH, KERNEL, (X, Y, Z), ARGUMENT...) does the same for
   what DAVIT_LAUNCH does.  */
#define DAVIT_GRAPH_LAUNCH(graph, kernel, ...)                                \
  DAVIT_GRAPH_ADD_ (graph, kernel, davit_graph_launch_,                       \
                    DAVIT_FIRST_ (__VA_ARGS__, ), __VA_ARGS__)

  /* Memory for what one node leaves for another, or null.  It starts as BYTES
     zeros, aligned for any vector, and keeps its contents from run to run.
     Only the graph's nodes may touch it, so it can stay on a GPU.  */
  void *davit_graph_buffer (davit_graph *graph, size_t bytes);

  /* Makes THEN wait for FIRST.  If FIRST was added later, it moves ahead of
     THEN and of the nodes between them.  */
  int davit_graph_order (davit_graph *graph, davit_node *first,
                         davit_node *then);

  /* Each says that NODE may read, or may read and write, BYTES at ADDRESS.
     The author thereby vouches that it touches nothing but what is declared,
     as far as other nodes can tell, and that any thread may run it.  */
  int davit_graph_reads (davit_graph *graph, davit_node *node,
                         const void *address, size_t bytes);
  int davit_graph_writes (davit_graph *graph, davit_node *node, void *address,
                          size_t bytes);

  /* Gives NODE a copy of NAME, in place of its function's, for messages and
     drawings.  */
  int davit_graph_name (davit_graph *graph, davit_node *node,
                        const char *name);

  /* Makes every call, and returns when all are done and their results are in
     place.  If it fails, it has made none.  */
  int davit_graph_run (davit_graph *graph);

  /* The graph in Graphviz's language, or null.  It may have a cycle.  The text
     lasts until the next call of this function or of davit_graph_free.  */
  const char *davit_graph_dot (davit_graph *graph);

  /* Why the last call on GRAPH failed, or null if it did not.  The text lasts
     until the next.  */
  const char *davit_graph_error (const davit_graph *graph);

  /* The rest is how the macros work.  C has no closures, so they make the call
     for real, but to a function of libdavit that takes down the registers and
     the stack.  Objects outlive runtimes: the structure never changes.  */

  typedef void davit_function_ (void);
  typedef void davit_launcher_ (struct davit_grid_ grid, davit_function_ *,
                                const char *where, void (*call) (void *node),
                                void *node);

  struct davit_call_
  {
    davit_graph *graph;
    const char *name, *where;
    davit_launcher_ *launcher; /* Null unless it is a launch.  */
    struct davit_grid_ grid;
    /* The arguments on the stack take at most so much, and end below this.  */
    size_t stack_bytes;
    void *frame;
    davit_node *node;
    void *reserved[6]; /* For libdavit.  */
  };

  /* Gives the function that is to be called in place of FUNCTION.  */
  davit_function_ *davit_graph_open_ (struct davit_call_ *,
                                      davit_function_ *function);

#ifdef __cplusplus
}
#endif

/* This is here so that it sees the same grid as the program's kernels.  */
DAVIT_INLINE_ void
davit_graph_launch_ (struct davit_grid_ grid, davit_function_ *kernel,
                     const char *where, void (*call) (void *), void *node)
{
  if (davit_begin_launch_ (&grid, kernel, where))
    do
      call (node);
    while (davit_next_program_ (&grid));
}

/* The arguments follow the first of the rest.  */
#define DAVIT_GRAPH_ADD_(owner, function, launcher, sizes, ...)               \
  __extension__({                                                             \
    struct davit_call_ davit_added_                                           \
        = { owner,                                                            \
            DAVIT_QUOTE_ (function),                                          \
            DAVIT_HERE_,                                                      \
            launcher,                                                         \
            DAVIT_GRID_ (sizes),                                              \
            0 DAVIT_EACH_ (DAVIT_ROOM_, DAVIT_NOTHING_, __VA_ARGS__),         \
            __builtin_frame_address (0),                                      \
            0,                                                                \
            { 0 } };                                                          \
    DAVIT_REQUIRE_ (                                                          \
        __builtin_types_compatible_p (                                        \
            __typeof__ ((function)DAVIT_ARGUMENTS_ (__VA_ARGS__)), void),     \
        "a function in a graph must return void");                            \
    DAVIT_EACH_ (DAVIT_CHECK_ARGUMENT_, DAVIT_NOTHING_, __VA_ARGS__)          \
    ((__typeof__ (&*(function)))davit_graph_open_ (                           \
        &davit_added_, (davit_function_ *)(function)))                        \
        DAVIT_ARGUMENTS_ (__VA_ARGS__);                                       \
    davit_added_.node;                                                        \
  })

#define DAVIT_ARGUMENTS_(...)                                                 \
  (DAVIT_EACH_ (DAVIT_AS_IS_, DAVIT_COMMA_, __VA_ARGS__))
#define DAVIT_AS_IS_(number, argument) argument

/* A number may be converted to a complex long double, and padded.  */
#define DAVIT_ROOM_(number, argument) +sizeof ((void)0, (argument)) + 40

#if defined __aarch64__
/* A larger one would be passed as the address of a copy that does not last. */
#define DAVIT_CHECK_ARGUMENT_(number, argument)                               \
  DAVIT_REQUIRE_ (sizeof ((void)0, (argument)) <= 16,                         \
                  "a graph cannot copy an argument of over 16 bytes");
#else
#define DAVIT_CHECK_ARGUMENT_(number, argument)                               \
  DAVIT_REQUIRE_ (__alignof__((void)0, (argument)) <= 16,                     \
                  "a graph cannot copy an argument that is aligned to over "  \
                  "16 bytes");
#endif

#endif
