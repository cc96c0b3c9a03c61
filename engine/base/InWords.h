#pragma once

#include "engine/base/Enum.h"

#include <algorithm>
#include <string>

namespace heddle {

/// A file's key as a sentence has it: "event_record" becomes "event record".
inline std::string inWords(std::string_view key) {
    std::string words(key);
    std::ranges::replace(words, '_', ' ');
    return words;
}

template <Spelled E>
std::string inWords(E value) {
    return inWords(spell(value));
}

} // namespace heddle
