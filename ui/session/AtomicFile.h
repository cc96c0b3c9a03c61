#pragma once

#include <QString>

#include <string_view>

namespace heddle::ui {

/// Replaces the file with these bytes, or leaves it as it was. Gives the cause of a failure, and is empty otherwise.
[[nodiscard]] QString replaceFile(const QString& path, std::string_view bytes);

} // namespace heddle::ui
