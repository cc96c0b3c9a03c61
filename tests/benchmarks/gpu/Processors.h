#pragma once

#include <thread>
#include <vector>

namespace heddle::test {

/// Moves this thread to the processor whose turn it is, and leaves it free to move on. Linux places a new process by
/// where its parent is, so without this each of two programs would get its own processors every time.
void visitProcessor(std::size_t turn);

/// While it lives, no processor sleeps. Its threads give way to any other.
class AwakeProcessors {
public:
    AwakeProcessors();

private:
    std::vector<std::jthread> m_spinners;
};

} // namespace heddle::test
