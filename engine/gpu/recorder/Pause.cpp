#include "engine/gpu/recorder/Pause.h"

#include "engine/gpu/recorder/Nvtx.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/mman.h>
#include <thread>

namespace heddle::recorder {

class Pause::Conversation {
public:
    Conversation(const std::string& folder, const Modules& modules)
        : m_modules(modules),
          m_folder(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)),
          m_windowFile(openat(m_folder, windowFile, O_RDWR | O_CLOEXEC)),
          m_window(mmap(nullptr, windowSize, PROT_READ | PROT_WRITE, MAP_SHARED, m_windowFile, 0)) {}
    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;
    ~Conversation() {
        if (m_stream != nullptr) {
            DRIVER(cuStreamDestroy, m_stream);
        }
        if (m_window != MAP_FAILED) {
            munmap(m_window, windowSize);
        }
        for (const int descriptor : {m_socket, m_windowFile, m_folder}) {
            close(descriptor);
        }
    }

    bool begin(const PausedLaunch& launch) const {
        const sockaddr_un address = pauseAddress(m_folder);
        return m_window != MAP_FAILED &&
               connect(m_socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
               sendMessage(m_socket, launch);
    }

    bool reply(const PauseAnswer& answer) const { return sendMessage(m_socket, answer); }

    /// True if it ends with the wish for the launch.
    bool serve() {
        const OwnRange range("Heddle: taking a snapshot");
        PauseQuestion question;
        while (receiveMessage(m_socket, question) && question.size <= windowSize) {
            if (question.ask == Ask::Launch) {
                return true;
            }
            reply(answerTo(question));
        }
        return false;
    }

private:
    PauseAnswer answerTo(const PauseQuestion& question) {
        auto* module = reinterpret_cast<CUmodule>(question.address);
        CUdeviceptr address = 0;
        std::size_t size = 0;
        bool isFound = false;
        switch (question.ask) {
        case Ask::Wait:
            return waitForGpu();
        case Ask::ReadDevice:
            // On a stream of its own, the copy waits for nothing of the program's.
            return {(m_stream != nullptr || DRIVER_OK(cuStreamCreate, &m_stream, CU_STREAM_NON_BLOCKING)) &&
                    DRIVER_OK(cuMemcpyDtoHAsync, m_window, question.address, question.size, m_stream) &&
                    DRIVER_OK(cuStreamSynchronize, m_stream)};
        case Ask::ReadHost:
            // The system reports a bad address as an error, where reading it would crash.
            return {
                std::cmp_equal(pwrite(m_windowFile, reinterpret_cast<const void*>(question.address), question.size, 0),
                               question.size)};
        case Ask::Module: {
            const auto number = m_modules.numberOf(module);
            return {number.has_value(), number.value_or(0)};
        }
        case Ask::Range:
            isFound = DRIVER_OK(cuMemGetAddressRange, &address, &size, question.address);
            break;
        case Ask::Variable:
            isFound = DRIVER_OK(cuModuleGetGlobal, &address, &size, module, static_cast<const char*>(m_window));
            break;
        case Ask::Launch:
            break;
        }
        return {isFound, address, size};
    }

    /// The GPU may be waiting for something that the program does only later, so the wait has a limit.
    static PauseAnswer waitForGpu() {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        CUcontext context = nullptr;
        CUevent event = nullptr;
        DRIVER(cuCtxGetCurrent, &context);
        CUresult result = DRIVER(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
        result = result == CUDA_SUCCESS ? DRIVER(cuCtxRecordEvent, context, event) : result;
        for (bool isWaiting = result == CUDA_SUCCESS; isWaiting;) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            result = DRIVER(cuEventQuery, event);
            isWaiting = result == CUDA_ERROR_NOT_READY && std::chrono::steady_clock::now() < deadline;
        }
        if (event != nullptr) {
            DRIVER(cuEventDestroy, event);
        }
        return {result == CUDA_SUCCESS, result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY ? 1U : 0U};
    }

    const Modules& m_modules;
    const int m_folder;
    const int m_windowFile;
    void* const m_window;
    const int m_socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CUstream m_stream = nullptr;
};

namespace {

std::string folderOf(const Spool& spool) {
    return spool.stem().substr(0, spool.stem().rfind('/'));
}

} // namespace

Pause::Pause(Spool& spool, const Modules& modules, const Captures& captures)
    : m_spool(spool), m_modules(modules), m_captures(captures) {
    poll();
}

Pause::~Pause() = default;

void Pause::poll() {
    std::array<char, 64> text{};
    if (const int file = open((folderOf(m_spool) + '/' + armedFile).c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
        std::ignore = read(file, text.data(), text.size() - 1);
        close(file);
    }
    std::uint32_t wish = 0;
    std::uint64_t launch = 0;
    std::istringstream(text.data()) >> wish >> launch;
    m_launch = launch;
    m_wish = wish;
}

// Waiting for the GPU would break a capture, so the offer is put off until there is none.
bool Pause::isDue(std::uint64_t launch, std::uint32_t& offered) const {
    const std::uint32_t wish = m_wish;
    return wish != 0 && launch >= m_launch && !m_captures.anyIsOpen() && std::exchange(offered, wish) != wish;
}

void Pause::beforeLaunch(raw::ExecId executable, std::uint64_t launch) {
    std::unique_lock lock(m_mutex);
    m_pausedThread = threadId();
    m_spool.flush();
    PausedLaunch paused{.executable = executable.value, .launch = launch};
    m_spool.stem().copy(paused.name.data(), paused.name.size() - 1, folderOf(m_spool).size() + 1);
    auto conversation = std::make_unique<Conversation>(folderOf(m_spool), m_modules);
    if (!m_captures.anyIsOpen() && conversation->begin(paused) && conversation->serve()) {
        m_conversation = std::move(conversation);
        lock.release();
    } else {
        m_pausedThread = 0;
    }
}

void Pause::afterLaunch(bool succeeded) {
    if (m_pausedThread == 0 || m_pausedThread != threadId()) {
        return;
    }
    const std::scoped_lock lock(std::adopt_lock, m_mutex);
    if (const auto conversation = std::move(m_conversation); conversation->reply({succeeded})) {
        conversation->serve();
    }
    m_pausedThread = 0;
    poll();
}

void Pause::waitUntilOver() {
    if (m_pausedThread != 0 && m_pausedThread != threadId()) {
        const std::scoped_lock lock(m_mutex);
    }
}

} // namespace heddle::recorder
