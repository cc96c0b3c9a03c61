#include "engine/exchange/Text.h"

namespace heddle::importing {
namespace {

/// Zero if no valid character starts the text.
std::size_t utf8Length(std::string_view text) {
    const auto byte = [&](std::size_t index) {
        return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
    };
    const int lead = byte(0);
    const std::size_t length = lead < 0x80   ? 1
                               : lead < 0xc2 ? 0
                               : lead < 0xe0 ? 2
                               : lead < 0xf0 ? 3
                               : lead < 0xf5 ? 4
                                             : 0;
    for (std::size_t index = 1; index < length; ++index) {
        const int lowest = index == 1 && lead == 0xe0 ? 0xa0 : index == 1 && lead == 0xf0 ? 0x90 : 0x80;
        const int highest = index == 1 && lead == 0xed ? 0x9f : index == 1 && lead == 0xf4 ? 0x8f : 0xbf;
        if (byte(index) < lowest || byte(index) > highest) {
            return 0;
        }
    }
    return length;
}

} // namespace

bool mendUtf8(std::string& text) {
    bool mended = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t length =
            static_cast<unsigned char>(text[at]) < 0x80 ? 1 : utf8Length(std::string_view(text).substr(at));
        if (length == 0) {
            text[at] = '?';
            mended = true;
        }
        at += length;
    }
    return mended;
}

} // namespace heddle::importing
