#pragma once

#include "ui/model/Background.h"

#include <functional>

namespace heddle::ui {

/// Work off the UI thread of which only the newest request matters. One runs at a time, and a new one evicts the one
/// that waits.
class LatestJob : public QObject {
    Q_OBJECT

public:
    explicit LatestJob(QObject* owner) : QObject(owner) {}

    template <class Work, class Done>
    void start(Work work, Done done) {
        m_waiting = [this, work = std::move(work), done = std::move(done)] {
            inBackground(this, work, [this, done](std::invoke_result_t<Work>&& result) {
                if (finish()) {
                    done(std::move(result));
                }
            });
        };
        m_isWanted = true;
        startWaiting();
    }
    /// The result of what is running will be dropped.
    void cancel();
    bool isBusy() const { return m_isRunning; }

private:
    void startWaiting();
    /// Whether the result is still wanted.
    bool finish();

    std::function<void()> m_waiting;
    bool m_isRunning = false;
    bool m_isWanted = false;
};

/// Whether any job of the object or its descendants is running.
bool hasBusyJobs(const QObject& owner);

} // namespace heddle::ui
