#pragma once

#include "app/record/RecordFiles.h"

#include <sys/types.h>

#include <chrono>
#include <functional>

namespace heddle::recorder {

/// A forked process whose three standard streams are pipes. Make it before any thread.
class PipedChild {
public:
    /// The child exits with what `body` returns. Throws Error.
    explicit PipedChild(const std::function<int()>& body);
    PipedChild(const PipedChild&) = delete;
    PipedChild& operator=(const PipedChild&) = delete;
    /// Asks a child that still runs to terminate, and waits for it.
    ~PipedChild();

    void signal(int number) const;
    /// The wait status, once the child has ended.
    std::optional<int> status();

    Descriptor input;
    Descriptor output;
    Descriptor errors;

private:
    pid_t m_id = 0;
    std::optional<int> m_status;
};

/// What can be read without waiting, up to about a mebibyte. It closes the descriptor at the end of the stream.
std::string takeAvailable(Descriptor& stream);
/// Closed descriptors are left out.
void waitForAny(std::initializer_list<const Descriptor*> streams, std::chrono::milliseconds most);

} // namespace heddle::recorder
