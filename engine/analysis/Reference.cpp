#include "engine/analysis/Reference.h"

#include <fmt/format.h>

namespace heddle {

std::string describe(const ReferenceCheck& check, const Buffer& buffer) {
    const double tolerance = toDouble(buffer.tolerance);
    if (check.mismatches == 0) {
        return check.worstError == 0 ? fmt::format("agrees with {} exactly", buffer.reference)
                                     : fmt::format("agrees with {} within {:g}; the largest error is {:.3g}",
                                                   buffer.reference, tolerance, check.worstError);
    }
    const std::uint64_t columns = buffer.columns.value_or(0);
    const std::string place = columns == 0
                                  ? fmt::format("[{}]", check.worstIndex)
                                  : fmt::format("[{}, {}]", check.worstIndex / columns, check.worstIndex % columns);
    const int digits = sizeOf(buffer.type).value == 8 || !isFloating(buffer.type) ? 17 : 8;
    return fmt::format("differs from {} in {} of {}{}; the worst is {}: {:.{}g}, not {:.{}g}", buffer.reference,
                       check.mismatches, counted(buffer.count, "element"),
                       tolerance == 0 ? "" : fmt::format(" by over {:g}", tolerance), place, check.actual, digits,
                       check.expected, digits);
}

} // namespace heddle
