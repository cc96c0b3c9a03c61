#pragma once

#include <QCoreApplication>
#include <QFutureWatcher>
#include <QThreadPool>
#include <QtConcurrentRun>

namespace heddle::ui {

/// Not Qt's global pool: Qt paints large shapes on that one, so a long job there would freeze the window.
inline QThreadPool* backgroundPool() {
    static auto* const pool = new QThreadPool(qApp);
    return pool;
}

/// Calls `work` on a pool thread, then `done` with its result on the owner's thread, unless the owner has gone.
template <class Work, class Done>
void inBackground(QObject* owner, Work work, Done done) {
    auto* watcher = new QFutureWatcher<std::invoke_result_t<Work>>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, owner, [watcher, done = std::move(done)] {
        watcher->deleteLater();
        done(watcher->future().takeResult());
    });
    watcher->setFuture(QtConcurrent::run(backgroundPool(), std::move(work)));
}

} // namespace heddle::ui
