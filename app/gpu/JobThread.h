#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <string>
#include <thread>

namespace heddle::recorder {

/// Does jobs in order, on a thread that starts with the first.
class JobThread {
public:
    /// If a job throws, this is printed with the cause, and no later job is done.
    explicit JobThread(std::string consequence) : m_consequence(std::move(consequence)) {}
    JobThread(const JobThread&) = delete;
    JobThread& operator=(const JobThread&) = delete;
    ~JobThread() { finish(); }

    void add(std::function<void()> job);
    /// Waits for them all. More can be added afterwards.
    void finish();

private:
    void work();

    const std::string m_consequence;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<std::function<void()>> m_jobs;
    bool m_finishing = false;
    std::thread m_thread;
};

} // namespace heddle::recorder
