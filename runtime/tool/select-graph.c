/* `davit select graph': which operator calls which, and the cycles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/select.h"

#include "tool/command.h"

enum
{
  MOST_CYCLES_PRINTED = 100
};

typedef struct vertex
{
  program_symbols callees; /* Operators and classes, through any helpers.  */
  unsigned next;  /* The first callee that the search has not tried.  */
  unsigned depth; /* From 1 while it is on the search's path.  */
  bool is_visited;
} vertex;

typedef struct graph
{
  select_job *job;
  vertex *vertices; /* By a symbol's index.  */
  program_symbols path;
  unsigned cycles;
} graph;

static void
print_name (const graph *self, const program_symbol *symbol)
{
  fputc ('"', self->job->out);
  for (const char *c = symbol_label (self->job->memory, symbol); *c; c++)
    fprintf (self->job->out, strchr ("\"\\", *c) ? "\\%c" : "%c", *c);
  fputc ('"', self->job->out);
}

/* Roots are bold, and what the selection leaves out is grey.  */
static const char *
vertex_style (const select_job *job, const program_symbol *symbol)
{
  if (!job->parts.count)
    return "";
  if (!symbol->is_kept)
    return " [color=gray, fontcolor=gray]";
  return program_judge (job->whole, job->chosen, symbol->entries.items[0])
                 == VERDICT_LISTED
             ? " [style=bold]"
             : "";
}

static void
add_vertex (graph *self, program_symbol *symbol)
{
  program_symbols reached
      = program_reach (self->job->whole, (program_symbols){ &symbol, 1, 1 },
                       symbol_is_registered);
  VEC_FOR_EACH (callee, reached)
    if (symbol_is_registered (*callee))
      VEC_PUSH (self->job->memory, self->vertices[symbol->index].callees,
                *callee);
  fputs ("  ", self->job->out);
  print_name (self, symbol);
  fprintf (self->job->out, "%s;\n", vertex_style (self->job, symbol));
}

/* The path goes on to START, which is on it.  */
static void
print_cycle (graph *self, const program_symbol *start)
{
  if (++self->cycles > MOST_CYCLES_PRINTED)
    return;
  arena *memory = self->job->memory;
  fputs ("  // cycle: ", self->job->out);
  for (unsigned i = self->vertices[start->index].depth - 1;
       i < self->path.count; i++)
    fprintf (self->job->out, "%s -> ",
             symbol_label (memory, self->path.items[i]));
  fprintf (self->job->out, "%s\n", symbol_label (memory, start));
}

static void
print_edge (graph *self, const program_symbol *caller,
            const program_symbol *callee)
{
  bool closes_cycle = self->vertices[callee->index].depth;
  fputs ("  ", self->job->out);
  print_name (self, caller);
  fputs (" -> ", self->job->out);
  print_name (self, callee);
  fputs (closes_cycle ? " [color=red];\n" : ";\n", self->job->out);
  if (closes_cycle)
    print_cycle (self, callee);
}

static void
enter (graph *self, program_symbol *symbol)
{
  vertex *entered = &self->vertices[symbol->index];
  if (entered->is_visited)
    return;
  VEC_PUSH (self->job->memory, self->path, symbol);
  entered->is_visited = true;
  entered->depth = self->path.count;
}

/* Depth first, with the path as its stack, since chains of any length must
   work.  */
static void
print_edges_from (graph *self, program_symbol *start)
{
  for (enter (self, start); self->path.count;)
    {
      program_symbol *caller = self->path.items[self->path.count - 1];
      vertex *top = &self->vertices[caller->index];
      if (top->next < top->callees.count)
        {
          program_symbol *callee = top->callees.items[top->next++];
          print_edge (self, caller, callee);
          enter (self, callee);
        }
      else
        {
          top->depth = 0;
          self->path.count--;
        }
    }
}

int
select_graph (select_job *job)
{
  const program_symbols *symbols = &job->whole->symbols;
  graph self
      = { .job = job,
          .vertices = ARENA_ARRAY (job->memory, vertex, symbols->count) };
  program_keep (job->whole, job->chosen);
  fputs ("digraph operators {\n  node [shape=box];\n", job->out);
  VEC_FOR_EACH (symbol, *symbols)
    if (symbol_is_registered (*symbol))
      add_vertex (&self, *symbol);
  VEC_FOR_EACH (symbol, *symbols)
    if (symbol_is_registered (*symbol))
      print_edges_from (&self, *symbol);
  if (self.cycles > MOST_CYCLES_PRINTED)
    fprintf (job->out, "  // and %u more cycles\n",
             self.cycles - MOST_CYCLES_PRINTED);
  fputs ("}\n", job->out);
  return STATUS_OK;
}
