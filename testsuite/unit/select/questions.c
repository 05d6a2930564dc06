/* The questions that a selection answers, and merging.  */

#include "select/selection.h"
#include "unit.h"

#include <string.h>
#include <unistd.h>

static arena *memory;

static selection *
parse (const char *text)
{
  int ends[2];
  UNIT_ASSERT (pipe (ends) == 0);
  UNIT_ASSERT (write (ends[1], text, strlen (text)) > 0);
  close (ends[1]);
  select_error error;
  selection *parsed = selection_read (
      memory, arena_printf (memory, "/dev/fd/%d", ends[0]), &error);
  close (ends[0]);
  UNIT_ASSERT_THAT (parsed, "%s: %s", text, error.cause);
  return parsed;
}

static selection *
merged (const char *first, const char *second)
{
  selection *both = parse (first);
  selection_merge (both, parse (second));
  return both;
}

/* EXPECTED has S for selected, T for training and R for root.  */
static void
expect (const selection *chosen, const char *name, const char *expected)
{
  char found[] = { selection_has_operator (chosen, name) ? 'S' : '-',
                   selection_is_for_training (chosen, name) ? 'T' : '-',
                   selection_is_root (chosen, name) ? 'R' : '-', '\0' };
  UNIT_ASSERT_THAT (strcmp (found, expected) == 0, "%s is %s, not %s", name,
                    found, expected);
}

static void
test_defaults (void)
{
  selection *chosen = parse ("operators: {a: {}, b.x: {name: b.x}}");
  expect (chosen, "a", "STR");
  expect (chosen, "a.any.thing", "STR");
  expect (chosen, "ab", "---");
  expect (chosen, "b.x", "STR");
  expect (chosen, "b", "---");
  expect (chosen, "b.x.y", "---");
  UNIT_ASSERT (!selection_has_dtype (chosen, "a", "Float"));
  UNIT_ASSERT (!selection_has_class (chosen, "a"));
  UNIT_ASSERT (!selection_has_feature (chosen, "a"));
}

static void
test_own_entry_and_base (void)
{
  selection *chosen
      = parse ("operators:\n"
               "  all:\n"
               "  all.x: {is_root_operator: no, is_used_for_training: no}\n"
               "  one: {include_all_overloads: no}\n"
               "  one.x: {is_root_operator: no, is_used_for_training: no}\n"
               "  low: {is_root_operator: no, is_used_for_training: no}\n"
               "  low.x:\n");
  expect (chosen, "all.x", "ST-");
  expect (chosen, "one", "STR");
  expect (chosen, "one.x", "S--");
  expect (chosen, "one.y", "---");
  expect (chosen, "low.x", "STR");
  expect (chosen, "low.y", "S--");
}

static void
test_non_operators (void)
{
  selection *chosen = parse ("kernel_metadata: {add: [Float, Int]}\n"
                             "custom_classes: [c]\nbuild_features: [f]");
  UNIT_ASSERT (selection_has_dtype (chosen, "add", "Int"));
  UNIT_ASSERT (!selection_has_dtype (chosen, "add", "Long"));
  UNIT_ASSERT (!selection_has_dtype (chosen, "mul", "Int"));
  UNIT_ASSERT (selection_has_class (chosen, "c"));
  UNIT_ASSERT (!selection_has_class (chosen, "f"));
  UNIT_ASSERT (selection_has_feature (chosen, "f"));
  UNIT_ASSERT (!selection_has_feature (chosen, "c"));
}

static void
test_blanket (const char *text, const char *any_operator)
{
  selection *chosen = parse (text);
  expect (chosen, "any", any_operator);
  UNIT_ASSERT (selection_has_dtype (chosen, "any", "Half"));
  UNIT_ASSERT (selection_has_class (chosen, "any"));
  UNIT_ASSERT (selection_has_feature (chosen, "any"));
}

static void
test_keys (void)
{
  const char *keys[] = { "v2/6;0", "v1/6;0", "v1/7;0", "default" };
  select_keys all = { keys, 4, 4 }, without_default = { keys, 3, 3 };
  selection *chosen = parse ("et_kernel_metadata:\n"
                             "  hit: [v1/6;0]\n"
                             "  miss: [v1/7;0, v1/3;0]");
  UNIT_ASSERT (selection_has_key (chosen, "hit", "v2/6;0", &all));
  for (int i = 1; i < 4; i++)
    UNIT_ASSERT (!selection_has_key (chosen, "hit", keys[i], &all));
  for (int i = 0; i < 4; i++)
    {
      UNIT_ASSERT (selection_has_key (chosen, "miss", keys[i], &all)
                   == (i >= 2));
      UNIT_ASSERT (selection_has_key (chosen, "unlisted", keys[i], &all));
    }
  UNIT_ASSERT (!selection_missing_key (chosen, "miss", &all));
  UNIT_ASSERT (!selection_missing_key (chosen, "hit", &without_default));
  const name_entry *missing
      = selection_missing_key (chosen, "miss", &without_default);
  UNIT_ASSERT (missing && strcmp (missing->name, "v1/3;0") == 0);
}

static void
test_merge (void)
{
  selection *both = merged (
      "operators: {a: {is_root_operator: no, include_all_overloads: no}}\n"
      "kernel_metadata: {t: [Int]}\ncustom_classes: [c]",
      "operators: {a: {is_used_for_training: no, include_all_overloads: no}}\n"
      "kernel_metadata: {t: [Long]}\nbuild_features: [f]");
  expect (both, "a", "STR");
  expect (both, "a.x", "---");
  UNIT_ASSERT (selection_has_dtype (both, "t", "Int"));
  UNIT_ASSERT (selection_has_dtype (both, "t", "Long"));
  UNIT_ASSERT (selection_has_class (both, "c")
               && selection_has_feature (both, "f"));
  expect (merged ("include_all_operators: yes", "operators:"), "a", "STR");
}

static void
test_merge_keys (const char *other, bool keeps_all)
{
  const char *keys[] = { "v1/6;0", "v1/7;0", "v1/3;0" };
  select_keys all = { keys, 3, 3 };
  const char *keyed
      = "operators: {a.x: }\net_kernel_metadata: {a.x: [v1/6;0]}";
  selection *orders[] = { merged (keyed, other), merged (other, keyed) };
  for (int i = 0; i < 2; i++)
    {
      UNIT_ASSERT (selection_has_key (orders[i], "a.x", keys[0], &all));
      UNIT_ASSERT (selection_has_key (orders[i], "a.x", keys[2], &all)
                   == keeps_all);
    }
}

int
main (void)
{
  memory = arena_new ();
  test_defaults ();
  test_own_entry_and_base ();
  test_non_operators ();
  test_blanket ("include_all_non_op_selectives: true", "---");
  test_blanket ("include_all_operators: true\n"
                "operators: {any: {is_root_operator: no}}",
                "STR");
  test_keys ();
  test_merge ();
  test_merge_keys ("[a]", true);
  test_merge_keys ("include_all_operators: true", true);
  test_merge_keys ("[b]", false);
  test_merge_keys ("operators: {a.x: }\net_kernel_metadata: {a.x: [v1/7;0]}",
                   false);
  arena_free (memory);
}
