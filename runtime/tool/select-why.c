/* `davit select why': the lines and the calls that keep a name.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/select.h"

#include "tool/command.h"

static const char *
yes_or_no (bool answer)
{
  return answer ? "yes" : "no";
}

static void
cite (const select_job *job, select_place place, const char *what)
{
  fprintf (job->out, "  %s: %s\n", select_place_text (job->memory, place),
           what);
}

static void
cite_entry (const select_job *job, const selection *part, const char *name)
{
  const select_entry *entry = name_map_get (&part->operators, name);
  if (!entry)
    return;
  cite (job, entry->place,
        arena_printf (job->memory,
                      "lists '%s' (root: %s, training: %s, all overloads: %s)",
                      name, yes_or_no (entry->is_root),
                      yes_or_no (entry->is_for_training),
                      yes_or_no (entry->has_all_overloads)));
  VEC_FOR_EACH (remark, entry->debug_info.entries)
    fprintf (job->out, "    %s\n", remark->name);
}

static void
cite_list (const select_job *job, const select_list *list, const char *kind)
{
  if (list)
    VEC_FOR_EACH (item, list->items.entries)
      cite (job, *(select_place *)item->value,
            arena_printf (job->memory, "lists the %s '%s'", kind, item->name));
}

static void
cite_blanket (const select_job *job, const selection *part, bool is_operator)
{
  select_place file = { part->file, 0, 0 };
  if (part->has_all_operators)
    cite (job, file, "includes all operators");
  else if (part->has_all_non_operators && !is_operator)
    cite (job, file, "includes all dtypes, classes and features");
}

static void
explain_operator (const select_job *job)
{
  const char *name = job->name, *base = select_base_name (job->memory, name);
  if (selection_has_operator (job->chosen, name))
    fprintf (job->out, "operator '%s' is selected (root: %s, training: %s)\n",
             name, yes_or_no (selection_is_root (job->chosen, name)),
             yes_or_no (selection_is_for_training (job->chosen, name)));
  else
    fprintf (job->out, "operator '%s' is not selected\n", name);
  VEC_FOR_EACH (part, job->parts)
    {
      cite_blanket (job, *part, true);
      cite_entry (job, *part, name);
      if (base != name)
        cite_entry (job, *part, base);
      cite_list (job, name_map_get (&(*part)->keys, name), "key");
    }
}

/* LISTED is the set of the merged selection where the name would be.  */
static void
explain_listed (const select_job *job, const char *kind, bool is_selected,
                const select_set *listed)
{
  fprintf (job->out, "%s '%s' is %sselected\n", kind, job->name,
           is_selected ? "" : "not ");
  const select_place *place = name_map_get (listed, job->name);
  if (place)
    cite (job, *place, "lists it");
  VEC_FOR_EACH (part, job->parts)
    cite_blanket (job, *part, false);
}

static void
explain_tag (const select_job *job)
{
  fprintf (job->out, "'%s' is a tag of dtypes\n", job->name);
  VEC_FOR_EACH (part, job->parts)
    {
      cite_blanket (job, *part, false);
      cite_list (job, selection_dtypes (*part, job->name), "dtype");
    }
}

static void
explain_definition (const select_job *job, const registration *entry)
{
  static const char *const verdicts[] = {
    [VERDICT_LISTED] = "is in the table",
    [VERDICT_NOT_ROOT] = "is kept, but not in the table",
    [VERDICT_NOT_SELECTED] = "is not selected",
    [VERDICT_NOT_FOR_TRAINING] = "is only for training",
    [VERDICT_OTHER_KEY] = "serves none of the listed keys",
  };
  const program_symbol *symbol = entry->symbol;
  verdict judged = program_judge (job->whole, job->chosen, entry);
  fprintf (job->out, "  %s: %s %s",
           select_place_text (job->memory, entry->place), symbol->name,
           verdicts[judged]);
  if (!verdict_selects (judged))
    fputs (symbol->is_kept ? ", but it is needed" : ", and is left out",
           job->out);
  if (symbol->kept_for)
    for (const char *joint = ": "; symbol;
         symbol = symbol->kept_for, joint = " <- ")
      fprintf (job->out, "%s%s", joint, symbol_label (job->memory, symbol));
  fputc ('\n', job->out);
}

/* Explains the name as whatever the selection or the binaries know it as,
   other than an operator.  Returns whether there was any such thing.  */
static bool
explain_non_operator (const select_job *job, const registrations *defined)
{
  const selection *chosen = job->chosen;
  const char *name = job->name;
  select_questions asked = select_find_questions (job->whole);
  bool is_tag
      = selection_dtypes (chosen, name) || name_map_get (&asked.dtypes, name);
  bool is_feature = name_map_get (&chosen->features, name)
                    || name_map_get (&asked.features, name);
  bool is_class = name_map_get (&chosen->classes, name)
                  || (defined && defined->items[0]->flags & DAVIT_IS_CLASS);
  if (is_tag)
    explain_tag (job);
  if (is_feature)
    explain_listed (job, "feature", selection_has_feature (chosen, name),
                    &chosen->features);
  if (is_class)
    explain_listed (job, "class", selection_has_class (chosen, name),
                    &chosen->classes);
  return is_tag || is_feature || is_class;
}

int
select_why (select_job *job)
{
  const name_map *namesakes = &job->whole->namesakes;
  const registrations *defined = name_map_get (namesakes, job->name);
  bool is_other = explain_non_operator (job, defined);
  if (!is_other || selection_entry (job->chosen, job->name)
      || name_map_get (&job->whole->implementations, job->name))
    explain_operator (job);

  program_keep (job->whole, job->chosen);
  if (defined)
    VEC_FOR_EACH (entry, *defined)
      explain_definition (job, *entry);
  else if (job->binaries.count && !is_other)
    {
      fprintf (job->out, "the binaries have no '%s'%s\n", job->name,
               select_suggestion (job->memory, namesakes, job->name));
      return STATUS_FAILED;
    }
  return STATUS_OK;
}
