#pragma once

#include "ui/model/Background.h"

#include <QThread>

#include <memory>

namespace heddle::ui {

/// Destroys the value off the UI thread. Letting go of a large graph touches every node, which takes part of a frame.
template <class T>
void discard(std::unique_ptr<T> value) {
    if (!QCoreApplication::closingDown() && qApp != nullptr && qApp->thread() == QThread::currentThread()) {
        backgroundPool()->start([doomed = value.release()] { delete doomed; });
    }
}

/// As std::make_shared, but its last owner discards it.
template <class T, class... Arguments>
std::shared_ptr<T> makeDiscarded(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...), [](T* value) { discard(std::unique_ptr<T>(value)); }};
}

} // namespace heddle::ui
