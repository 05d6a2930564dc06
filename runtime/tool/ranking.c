/* What a run's time went to, in the order of importance.
   SPDX-License-Identifier: GPL-3.0-or-later

   A region, its continuations and its linked forms make one item, which has
   the places that lie in it.  */

#include "tool/ranking.h"

#include <stdlib.h>
#include <string.h>

/* Samples may miss so short a time.  */
static const double unsampled_seconds = 0.008;

static bool
is_same (const char *first, const char *second)
{
  return strcmp (first, second) == 0;
}

/* A region's loops may be in another file than its start.  */
static item *
find_region (ranking *self, const char *kernel, const char *file,
             unsigned line)
{
  item *found = NULL;
  VEC_FOR_EACH (it, self->items)
    if (it->kind == ITEM_REGION && it->place.line == line
        && is_same (it->place.function, kernel)
        && (!found || is_same (it->place.file, file)))
      found = it;
  return found;
}

static void
add_region (arena *memory, ranking *self, const reported_region *region)
{
  item *known = find_region (self, region->kernel, region->file, region->line);
  if (known && is_same (known->place.file, region->file))
    run_report_merge (memory, &known->region, *region);
  else
    VEC_PUSH (memory, self->items,
              (item){ ITEM_REGION,
                      { "", region->kernel, region->file, "", "", "",
                        .line = region->line },
                      .region = *region });
}

static nest *
find_nest (arena *memory, item *region, const reported_place *place)
{
  VEC_FOR_EACH (it, region->nests)
    if (it->place.line == place->line && is_same (it->place.file, place->file))
      return it;
  VEC_PUSH (memory, region->nests, (nest){ .place = *place });
  nest *fresh = &region->nests.items[region->nests.count - 1];
  fresh->place.seconds = 0;
  return fresh;
}

static void
add_to_nest (nest *it, const reported_place *place)
{
  it->place.seconds += place->seconds;
  it->variant_seconds += place->is_variant ? place->seconds : 0;
  if (*place->compared)
    it->place.compared = place->compared;
  if ((*place->steps || *place->obstacle) && place->seconds >= it->longest)
    {
      it->longest = place->seconds;
      it->place.steps = place->steps;
      it->place.obstacle = place->obstacle;
      it->place.obstacle_line = place->obstacle_line;
    }
}

static item *
find_outside (arena *memory, ranking *self, const reported_place *place)
{
  VEC_FOR_EACH (it, self->items)
    if (it->kind != ITEM_REGION && it->place.line == place->line
        && is_same (it->place.function, place->function)
        && is_same (it->place.file, place->file)
        && is_same (it->place.object, place->object))
      return it;
  item fresh = { place->line ? ITEM_LOOP : ITEM_CODE, .place = *place };
  fresh.place.seconds = 0;
  /* Inlining has shown its calls to be small, and left nothing of its guard.
   */
  if (place->region_line)
    fresh.place.obstacle = "too-small";
  VEC_PUSH (memory, self->items, fresh);
  return &self->items.items[self->items.count - 1];
}

static void
add_place (arena *memory, ranking *self, const reported_place *place)
{
  item *it = place->region_line ? find_region (self, place->function,
                                               place->file, place->region_line)
                                : NULL;
  if (it)
    add_to_nest (find_nest (memory, it, place), place);
  else
    it = find_outside (memory, self, place);
  it->place.seconds += place->seconds;
  it->variant_seconds += place->is_variant ? place->seconds : 0;
}

static int
compare_places (const reported_place *first, const reported_place *second)
{
  if (first->seconds != second->seconds)
    return first->seconds > second->seconds ? -1 : 1;
  return (first->line > second->line) - (first->line < second->line);
}

static int
compare_nests (const void *left, const void *right)
{
  return compare_places (&((const nest *)left)->place,
                         &((const nest *)right)->place);
}

static int
compare_items (const void *left, const void *right)
{
  return compare_places (&((const item *)left)->place,
                         &((const item *)right)->place);
}

static void
add_rest (arena *memory, ranking *self, const char *name, double seconds)
{
  VEC_PUSH (memory, self->items,
            (item){ ITEM_REST, .place = { "", name, "", "", "", "",
                                          .seconds = seconds } });
}

ranking
ranking_make (arena *memory, const run_report *report)
{
  ranking self = { .whole_seconds = report->whole_seconds };
  VEC_FOR_EACH (region, report->regions)
    add_region (memory, &self, region);
  VEC_FOR_EACH (place, report->places)
    add_place (memory, &self, place);

  double sum = 0, waited = 0;
  VEC_FOR_EACH (it, self.items)
    {
      if (it->kind == ITEM_REGION && it->place.seconds == 0
          && (it->region.seconds < unsampled_seconds
              || report->whole_seconds == 0))
        it->place.seconds = it->region.seconds;
      sum += it->place.seconds;
      waited += it->region.waiting_seconds;
    }
  if (waited > 0)
    add_rest (memory, &self, "waiting for Davit's compiler", waited);
  if (self.whole_seconds > sum + waited)
    add_rest (memory, &self, "asleep, or waiting for input or a CPU",
              self.whole_seconds - sum - waited);
  else
    self.whole_seconds = sum + waited;

  VEC_FOR_EACH (it, self.items)
    {
      if (self.whole_seconds > 0)
        it->percent = 100 * it->place.seconds / self.whole_seconds;
      if (it->nests.count)
        qsort (it->nests.items, it->nests.count, sizeof (nest), compare_nests);
    }
  if (self.items.count)
    qsort (self.items.items, self.items.count, sizeof (item), compare_items);
  return self;
}

double
item_saving (const item *it)
{
  double speed_up = it->region.speed_up;
  return speed_up > 0 ? it->variant_seconds * (speed_up - 1) : 0;
}
