/* Keeping only the regions and functions that a profile lists.
   SPDX-License-Identifier: GPL-3.0-or-later

   A region is known by its hash.  If one that is listed is no longer in its
   function, that has been edited, and keeps all its regions.  */

#include "passes/outline/profile.h"

#include "passes/loop-map.h"
#include "plugin/arguments.h"

namespace davit
{
namespace
{

std::string
spell (const uint8_t *hash)
{
  char text[DAVIT_HASH_TEXT_BYTES];
  return davit_hash_text (hash, text);
}

const davit_region_info *
info_of (const outline &region)
{
  return reinterpret_cast<const davit_region_info *> (
      region.description.bytes);
}

/* The hashes that are listed for the function that has REGION.  */
std::set<std::string>
listed_beside (const outline &region)
{
  const davit_region_info *info = info_of (region);
  std::string place = std::string (":")
                      + lbasename (davit_description_text (info, info->file))
                      + ":" + davit_description_text (info, info->kernel);
  const size_t digits = DAVIT_HASH_TEXT_BYTES - 1;
  std::set<std::string> hashes;
  for (const std::string &listed : plugin_arguments ().only)
    if (listed.size () > digits && listed.substr (digits) == place)
      hashes.insert (listed.substr (0, digits));
  return hashes;
}

bool
is_listed (const uint8_t *hash)
{
  const std::vector<std::string> &only = plugin_arguments ().only;
  std::string text = spell (hash);
  return only.empty ()
         || std::any_of (only.begin (), only.end (),
                         [&] (const std::string &listed) {
                           return listed.compare (0, text.size (), text) == 0;
                         });
}

bool
is_edited (const std::vector<outline> &regions)
{
  std::set<std::string> missing;
  for (const outline &region : regions)
    for (const std::string &hash : listed_beside (region))
      missing.insert (hash);
  for (const outline &region : regions)
    missing.erase (spell (info_of (region)->hash));
  return !missing.empty ();
}

} // namespace

bool
drop_unlisted (std::vector<outline> &regions)
{
  if (is_edited (regions))
    return false;
  std::vector<outline> kept;
  for (const outline &region : regions)
    if (is_listed (info_of (region)->hash))
      kept.push_back (region);
    else
      map_left (region.code, { DAVIT_REASON_UNLISTED, UNKNOWN_LOCATION, "" });
  regions.swap (kept);
  return regions.size () < kept.size ();
}

bool
profile_lists_function (ir_image description)
{
  return is_listed (
      reinterpret_cast<const davit_function_info *> (description.bytes)->hash);
}

} // namespace davit
