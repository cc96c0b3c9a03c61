#include "app/gpu/JobThread.h"

#include "engine/protocol/record/RecordFiles.h"

#include <fmt/format.h>

namespace heddle::recorder {

void JobThread::add(std::function<void()> job) {
    const std::scoped_lock lock(m_mutex);
    m_jobs.push_back(std::move(job));
    if (!m_thread.joinable()) {
        m_thread = std::thread([this] { work(); });
    }
    m_changed.notify_one();
}

void JobThread::finish() {
    {
        const std::scoped_lock lock(m_mutex);
        m_finishing = true;
    }
    m_changed.notify_one();
    if (m_thread.joinable()) {
        m_thread.join();
    }
    m_finishing = false;
}

void JobThread::work() try {
    for (std::unique_lock lock(m_mutex);; lock.lock()) {
        m_changed.wait(lock, [&] { return m_finishing || !m_jobs.empty(); });
        if (m_jobs.empty()) {
            return;
        }
        const std::function<void()> job = std::move(m_jobs.front());
        m_jobs.pop_front();
        lock.unlock();
        job();
    }
} catch (const std::exception& error) {
    printMessage(fmt::format("{}: {}", m_consequence, error.what()));
}

} // namespace heddle::recorder
