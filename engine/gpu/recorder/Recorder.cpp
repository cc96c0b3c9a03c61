#include "engine/gpu/recorder/Recorder.h"

#include "engine/gpu/recorder/Clock.h"
#include "engine/gpu/recorder/Subscription.h"
#include "engine/gpu/toolkit/CuptiLibrary.h"
#include "engine/gpu/toolkit/Redirect.h"
#include "engine/trace/records/Launcher.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace heddle::recorder {
namespace {

std::atomic<Recorder*> theRecorder = nullptr;
decltype(&_exit) systemExit = nullptr;

/// The program's signals must go to the program's threads.
template <class Work>
void startThreadWithoutSignals(Work work) {
    struct Blocked {
        sigset_t before{};
        Blocked() {
            sigset_t all;
            sigfillset(&all);
            pthread_sigmask(SIG_SETMASK, &all, &before);
        }
        ~Blocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    } const blocked;
    std::thread(work).detach();
}

/// False if the time ran out. Safe in a signal handler.
bool waitFor(sem_t& semaphore, Nanoseconds limit) {
    const Nanoseconds end = std::chrono::steady_clock::now().time_since_epoch() + limit;
    const timespec deadline{end / std::chrono::seconds(1), (end % std::chrono::seconds(1)).count()};
    int result = 0;
    while ((result = sem_clockwait(&semaphore, CLOCK_MONOTONIC, &deadline)) != 0 && errno == EINTR) {
    }
    return result == 0;
}

/// From now on the program shares `used` with the recorder. Its own copy is another only if that one is faulty.
void shareCupti(const toolkit::CuptiLibrary& used) {
    toolkit::redirect(used.handle, [](const char* name) {
        void* replacement = subscription::replacementOf(name);
        return replacement != nullptr ? replacement : ProgramProfiler::replacementOf(name);
    });
    if (const auto programs = toolkit::loadedCupti(); programs && programs.handle != used.handle) {
        toolkit::redirect(programs.handle, [&](const char* name) {
            return std::string_view(name).starts_with("cupti") ? dlsym(used.handle, name) : nullptr;
        });
    }
}

} // namespace

Recorder::Recorder(const std::string& folder, const Settings& settings)
    : m_folder(folder),
      m_spool(folder, settings.origin),
      m_tracing(m_spool, settings, folder + '/' + controlFile),
      m_callbacks(m_spool, m_tracing, settings.withSource),
      m_awaitsPyTorch(settings.withSource),
      m_process(getpid()) {
    sem_init(&m_leaving, 0, 0);
    sem_init(&m_mayLeave, 0, 0);
}

Recorder* Recorder::active() {
    Recorder* recorder = theRecorder;
    return recorder != nullptr && !recorder->m_spool.isClosed() ? recorder : nullptr;
}

void Recorder::start() {
    static std::atomic_bool started = false;
    const char* folder = std::getenv(folderVariable);
    const char* text = std::getenv(settingsVariable);
    const std::optional<Settings> settings = text != nullptr ? Settings::parse(text) : std::nullopt;
    if (folder == nullptr || !settings || started.exchange(true)) {
        return;
    }
    auto* recorder = new Recorder(folder, *settings);
    Spool& spool = recorder->m_spool;
    raw::ProcessBegan began{spool.now(), static_cast<std::uint64_t>(getpid()), static_cast<std::uint64_t>(getppid()),
                            program_invocation_short_name};
    raw::addLauncherFacts(began);
    spool.write(std::move(began));
    if (recorder->isAbandoned()) {
        return;
    }
    const bool attached = recorder->attach(*settings);
    spool.flush();
    theRecorder = recorder;
    // A child cannot use its parent's CUDA, and has none of the threads that may hold the recorder's locks.
    pthread_atfork(nullptr, nullptr, [] { theRecorder = nullptr; });
    // After CUPTI has registered its own handlers, so that this one runs before them.
    std::atexit([] {
        if (Recorder* exiting = active()) {
            exiting->finish();
        }
    });
    if (attached) {
        recorder->m_awaitsPyTorch = recorder->m_awaitsPyTorch && !followPyTorch(spool);
        startThreadWithoutSignals([recorder] { recorder->flushPeriodically(); });
        // The workers of Python's multiprocessing leave by _exit.
        void* libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
        systemExit = reinterpret_cast<decltype(&_exit)>(dlsym(libc, "_exit"));
        toolkit::redirect(libc, [](std::string_view name) {
            return name == "_exit" || name == "_Exit" ? addressOf(exitWithoutHandlers) : nullptr;
        });
    }
}

bool Recorder::attach(const Settings& settings) {
    const auto refuse = [&](raw::NoticeKind kind, const std::string& cause) {
        m_spool.notice(kind, cause + ", so nothing was recorded in " + program_invocation_short_name + '.');
        return false;
    };
    const toolkit::CuptiLibrary programs = toolkit::loadedCupti();
    const toolkit::CuptiLibrary cupti = toolkit::openCupti();
    if (!cupti) {
        return refuse(raw::NoticeKind::NoCupti, "CUPTI 13 (libcupti.so.13) was found neither in a CUDA toolkit nor in "
                                                "the pip package nvidia-cuda-cupti");
    }
    importFunctions(cupti.handle);
    const EarlyUseProbe probe;
    std::string other;
    CUptiResult result = subscription::subscribe(onCallback, this, other);
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
        return refuse(raw::NoticeKind::OtherProfiler,
                      "Another profiler" + (other.empty() ? "" : " (" + other + ')') + " owns CUPTI");
    }
    if (result == CUPTI_SUCCESS) {
        result = m_callbacks.enable();
    }
    if (result != CUPTI_SUCCESS) {
        return refuse(raw::NoticeKind::CuptiError,
                      "CUPTI, which needs a driver for CUDA 13, failed with " + nameOf(result));
    }
    if (cupti.isFaulty()) {
        m_spool.notice(raw::NoticeKind::CuptiError,
                       "The only CUPTI at hand is the first release of CUDA 13.0, which NVIDIA says can crash or hang "
                       "a traced program. Install a later one, such as the pip package nvidia-cuda-cupti 13.0.85.");
    }
    const bool hasOwnClock = !followClockOfCupti(settings);
    if (hasOwnClock || (programs.handle == cupti.handle && probe.programCameFirst())) {
        m_programProfiler.cameFirst();
    }
    shareCupti(cupti);
    m_tracing.start();
    return true;
}

bool Recorder::isAbandoned() const {
    const int lock = open((m_folder + '/' + lockFile).c_str(), O_RDONLY | O_CLOEXEC);
    if (lock < 0) {
        return errno == ENOENT;
    }
    const bool unlocked = flock(lock, LOCK_SH | LOCK_NB) == 0;
    close(lock);
    return unlocked;
}

void Recorder::flushPeriodically() try {
    pthread_setname_np(pthread_self(), "heddle-record");
    isInRecorder = true;
    while (!m_spool.isClosed()) {
        if (waitFor(m_leaving, flushPeriod)) {
            finish();
            sem_post(&m_mayLeave);
        }
        // Looking for it at every turn would hold the loader's lock now and then, which a fork leaves held.
        if (m_awaitsPyTorch && m_callbacks.stacks().hasSeenPyTorch() && !m_finished) {
            m_awaitsPyTorch = !followPyTorch(m_spool);
        }
        tensors().writeTotals();
        m_callbacks.pause().poll();
        const std::scoped_lock lock(m_flushMutex);
        if (m_finished) {
            return;
        }
        // First, in case CUPTI keeps this thread waiting.
        m_spool.flush();
        if (isAbandoned()) {
            m_spool.close();
        }
        if (m_callbacks.hasContext()) {
            m_programProfiler.poll();
            m_spool.isClosed() ? m_tracing.stop() : m_tracing.poll();
            m_tracing.flush();
            m_spool.flush();
        }
    }
} catch (...) {
    m_spool.close();
}

void Recorder::finish() try {
    m_finished = true;
    const std::unique_lock lock(m_flushMutex, std::chrono::seconds(5));
    if (lock) {
        m_tracing.flushAtExit();
        tensors().writeTotals();
        m_spool.write(raw::ProcessEnded{m_spool.now()});
    }
    m_spool.writeThrough();
} catch (...) {
    m_spool.close();
}

// _exit may be called from a signal handler, with any lock held, or in the child of a vfork. So another thread does the
// work, and this one waits for it only so long.
void Recorder::exitWithoutHandlers(int status) {
    if (Recorder* leaving = active(); leaving != nullptr && leaving->m_process == getpid() && !leaving->m_finished) {
        sem_post(&leaving->m_leaving);
        waitFor(leaving->m_mayLeave, std::chrono::seconds(2));
    }
    systemExit(status);
}

void Recorder::onCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) noexcept {
    if (active() == self) {
        static_cast<Recorder*>(self)->m_callbacks.take(domain, id, data);
    }
}

} // namespace heddle::recorder

/// The driver calls this, inside cuInit, in the library that CUDA_INJECTION64_PATH names.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjection() try {
    heddle::recorder::Recorder::start();
    return 1;
} catch (...) {
    return 1;
}
