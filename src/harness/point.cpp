#include "harness/point.hpp"

#include <algorithm>

#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "harness/config/spelling.hpp"

namespace graphcode::harness {

// Printable, as a point is after it was written to a result file and read back.
std::string Point::preparation() const {
  return printable(joined({variant, options_text(options), std::to_string(items),
                           std::to_string(threads), order, top_text(top)},
                          "|"));
}

std::string Point::identity() const {
  return joined({preparation(), std::to_string(batch), std::to_string(queries), cache}, "|");
}

OptionValues Point::settings() const {
  OptionValues values = options;
  if (order != Point().order) values["order"] = order;
  if (cache != Point().cache) values["cache"] = cache;
  return values;
}

std::string Point::label() const {
  const std::string extra = options_text(settings());
  std::string text = variant + (extra.empty() ? "" : " " + extra);
  text += " at " + format_count(items) + " items";
  if (uses_threads)
    text += ", " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
  if (top != all) text += ", top " + format_count(top);
  if (batch != 1) text += ", batch " + format_count(batch);
  return printable(text);
}

std::uint64_t Point::rankings_bytes() const {
  return batch * std::min(top, items) * (sizeof(Score) + sizeof(ItemIndex));
}

std::string top_text(std::uint64_t top) { return top == all ? "all" : std::to_string(top); }

}  // namespace graphcode::harness
