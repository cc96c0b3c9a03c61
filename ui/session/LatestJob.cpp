#include "ui/session/LatestJob.h"

#include <algorithm>

namespace heddle::ui {

void LatestJob::cancel() {
    m_waiting = {};
    m_isWanted = false;
}

void LatestJob::startWaiting() {
    if (!std::exchange(m_isRunning, true)) {
        std::exchange(m_waiting, {})();
    }
}

bool LatestJob::finish() {
    m_isRunning = false;
    if (!m_waiting) {
        return m_isWanted;
    }
    startWaiting();
    return false;
}

bool hasBusyJobs(const QObject& owner) {
    return std::ranges::any_of(owner.findChildren<LatestJob*>(), &LatestJob::isBusy);
}

} // namespace heddle::ui
