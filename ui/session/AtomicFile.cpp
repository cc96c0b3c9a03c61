#include "ui/session/AtomicFile.h"

#include <QSaveFile>

namespace heddle::ui {

QString replaceFile(const QString& path, std::string_view bytes) {
    QSaveFile file(path);
    // The commit of Qt 6.4 ignores a failure to write its buffer, and would put a cut file in the old one's place.
    const bool done = file.open(QIODevice::WriteOnly) &&
                      file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes) && file.flush() && file.commit();
    return done ? QString() : file.errorString();
}

} // namespace heddle::ui
