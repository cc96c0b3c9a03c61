#include "engine/gpu/recorder/Nvtx.h"

#include "engine/gpu/recorder/Clock.h"
#include "engine/gpu/recorder/Recorder.h"

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

namespace heddle::recorder {
namespace {

/// A program that pushes and never pops, or starts and never ends, must not fill the memory.
constexpr std::size_t deepestRange = 1024;
constexpr std::size_t maxStartedRanges = 65536;
constexpr std::size_t longestRangeName = 1024;

struct OpenRange {
    std::string name;
    const std::string* domain = nullptr;
    Nanoseconds start = recorderTime();
    bool wasWanted = false;
    std::uint32_t thread = 0;
};

struct RangeStack {
    std::vector<OpenRange> ranges;
    std::size_t beyondDeepest = 0;
};

/// Never destroyed: ranges also end in the program's destructors.
struct NvtxState {
    std::mutex mutex;
    /// A handle of a domain or of a registered string is the address of its entry.
    std::set<std::string> names;
    std::map<nvtxRangeId_t, OpenRange> started;
    nvtxRangeId_t lastStarted = 0;
    pthread_key_t stackKey{};
};

NvtxState& nvtxState() {
    static NvtxState* const state = [] {
        auto* made = new NvtxState;
        pthread_key_create(&made->stackKey, [](void* stack) { delete static_cast<RangeStack*>(stack); });
        const auto unlock = [] { nvtxState().mutex.unlock(); };
        pthread_atfork([] { nvtxState().mutex.lock(); }, unlock, unlock);
        return made;
    }();
    return *state;
}

RangeStack& rangeStack() {
    auto* stack = static_cast<RangeStack*>(pthread_getspecific(nvtxState().stackKey));
    if (stack == nullptr) {
        stack = new RangeStack;
        pthread_setspecific(nvtxState().stackKey, stack);
    }
    return *stack;
}

std::string nvtxText(const char* text) {
    return text != nullptr ? std::string(text, strnlen(text, longestRangeName)) : std::string();
}

std::string nvtxText(const wchar_t* text) {
    std::string utf8;
    for (; text != nullptr && *text != 0 && utf8.size() < longestRangeName; ++text) {
        const auto code = static_cast<char32_t>(*text) & 0x1fffffU;
        const unsigned tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        utf8 += static_cast<char>(std::array{0U, 0xc0U, 0xe0U, 0xf0U}[tail] | code >> (6 * tail));
        for (unsigned left = tail; left > 0; --left) {
            utf8 += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3fU));
        }
    }
    return utf8;
}

std::string nvtxText(const nvtxEventAttributes_t* event) {
    switch (event != nullptr ? event->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII:
        return nvtxText(event->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE:
        return nvtxText(event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED:
        return event->message.registered ? *reinterpret_cast<const std::string*>(event->message.registered) : "";
    default:
        return {};
    }
}

/// NVTX is C, so nothing may be thrown into it.
template <class Action>
auto quietly(Action action) noexcept -> decltype(action()) {
    try {
        return action();
    } catch (...) {
        return decltype(action())();
    }
}

OpenRange openRange(nvtxDomainHandle_t domain, std::string name) {
    const Recorder* recorder = Recorder::active();
    return {.name = std::move(name),
            .domain = reinterpret_cast<const std::string*>(domain),
            .wasWanted = recorder != nullptr && recorder->wantsRanges()};
}

void closeRange(const OpenRange& range, bool nests) {
    Recorder* recorder = Recorder::active();
    if (recorder == nullptr || !(range.wasWanted || recorder->wantsRanges())) {
        return;
    }
    Spool& spool = recorder->spool();
    const Nanoseconds end = spool.now();
    spool.write(raw::Range{std::clamp(range.start - spool.origin(), Nanoseconds{}, end), end,
                           range.thread != 0 ? range.thread : spool.thread(), spool.text(range.name),
                           range.domain != nullptr ? spool.text(*range.domain) : raw::TextId{}, nests});
}

int depthIn(const RangeStack& stack, nvtxDomainHandle_t domain) {
    return std::ranges::count(stack.ranges, reinterpret_cast<const std::string*>(domain), &OpenRange::domain);
}

template <class Message>
int pushRange(nvtxDomainHandle_t domain, Message message) {
    return quietly([&] {
        RangeStack& stack = rangeStack();
        const int depth = depthIn(stack, domain);
        if (stack.ranges.size() < deepestRange) {
            stack.ranges.push_back(openRange(domain, nvtxText(message)));
        } else {
            ++stack.beyondDeepest;
        }
        return depth;
    });
}

int popRange(nvtxDomainHandle_t domain) {
    return quietly([&] {
        RangeStack& stack = rangeStack();
        if (stack.beyondDeepest > 0) {
            --stack.beyondDeepest;
            return depthIn(stack, domain);
        }
        const auto top = std::ranges::find(stack.ranges.rbegin(), stack.ranges.rend(),
                                           reinterpret_cast<const std::string*>(domain), &OpenRange::domain);
        if (top == stack.ranges.rend()) {
            return -1;
        }
        closeRange(*top, true);
        stack.ranges.erase(std::next(top).base());
        return depthIn(stack, domain);
    });
}

template <class Message>
nvtxRangeId_t startRange(nvtxDomainHandle_t domain, Message message) {
    return quietly([&] {
        OpenRange range = openRange(domain, nvtxText(message));
        Recorder* recorder = Recorder::active();
        range.thread = recorder != nullptr ? recorder->spool().thread() : 0;
        NvtxState& state = nvtxState();
        const std::scoped_lock lock(state.mutex);
        if (state.started.size() == maxStartedRanges) {
            state.started.erase(state.started.begin());
        }
        state.started.emplace(++state.lastStarted, std::move(range));
        return state.lastStarted;
    });
}

void endRange(nvtxDomainHandle_t /*domain*/, nvtxRangeId_t id) {
    quietly([&] {
        std::unique_lock lock(nvtxState().mutex);
        if (const auto range = nvtxState().started.extract(id)) {
            lock.unlock();
            closeRange(range.mapped(), false);
        }
    });
}

template <class Message>
const void* registerName(nvtxDomainHandle_t /*domain*/, Message name) {
    return quietly([&] {
        const std::scoped_lock lock(nvtxState().mutex);
        return &*nvtxState().names.insert(nvtxText(name)).first;
    });
}

template <class Message>
void nameThread(std::uint32_t thread, Message name) {
    quietly([&] {
        if (Recorder* recorder = Recorder::active()) {
            recorder->spool().thread();
            recorder->spool().write(raw::ThreadNamed{thread, nvtxText(name)});
        }
    });
}

/// The function pointers of one copy of NVTX. Every library that uses it has its own.
class NvtxTable {
public:
    NvtxTable(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
        if (callbacks.GetModuleFunctionTable(module, &m_table, &m_size) == 0) {
            m_size = 0;
        }
    }

    template <class Function>
    void set(unsigned id, Function* function) const {
        if (id < m_size && m_table[id] != nullptr) {
            *m_table[id] = reinterpret_cast<NvtxFunctionPointer>(function);
        }
    }

private:
    NvtxFunctionTable m_table = nullptr;
    unsigned m_size = 0;
};

void hookNvtx(const NvtxExportTableCallbacks& callbacks) {
    using Ascii = const char*;
    using Wide = const wchar_t*;
    using Event = const nvtxEventAttributes_t*;
    const NvtxTable core(callbacks, NVTX_CB_MODULE_CORE);
    core.set(NVTX_CBID_CORE_RangePushA, +[](Ascii name) { return pushRange(nullptr, name); });
    core.set(NVTX_CBID_CORE_RangePushW, +[](Wide name) { return pushRange(nullptr, name); });
    core.set(NVTX_CBID_CORE_RangePushEx, +[](Event event) { return pushRange(nullptr, event); });
    core.set(NVTX_CBID_CORE_RangePop, +[] { return popRange(nullptr); });
    core.set(NVTX_CBID_CORE_RangeStartA, +[](Ascii name) { return startRange(nullptr, name); });
    core.set(NVTX_CBID_CORE_RangeStartW, +[](Wide name) { return startRange(nullptr, name); });
    core.set(NVTX_CBID_CORE_RangeStartEx, +[](Event event) { return startRange(nullptr, event); });
    core.set(NVTX_CBID_CORE_RangeEnd, +[](nvtxRangeId_t id) { endRange(nullptr, id); });
    core.set(NVTX_CBID_CORE_NameOsThreadA, &nameThread<Ascii>);
    core.set(NVTX_CBID_CORE_NameOsThreadW, &nameThread<Wide>);
    const NvtxTable domains(callbacks, NVTX_CB_MODULE_CORE2);
    domains.set(NVTX_CBID_CORE2_DomainRangePushEx, &pushRange<Event>);
    domains.set(NVTX_CBID_CORE2_DomainRangePop, &popRange);
    domains.set(NVTX_CBID_CORE2_DomainRangeStartEx, &startRange<Event>);
    domains.set(NVTX_CBID_CORE2_DomainRangeEnd, &endRange);
    domains.set(NVTX_CBID_CORE2_DomainRegisterStringA, &registerName<Ascii>);
    domains.set(NVTX_CBID_CORE2_DomainRegisterStringW, &registerName<Wide>);
    domains.set(NVTX_CBID_CORE2_DomainCreateA, +[](Ascii name) { return registerName(nullptr, name); });
    domains.set(NVTX_CBID_CORE2_DomainCreateW, +[](Wide name) { return registerName(nullptr, name); });
}

} // namespace

OwnRange::OwnRange(const char* name, Nanoseconds least) : m_name(name), m_least(least), m_start(recorderTime()) {}

OwnRange::~OwnRange() {
    if (recorderTime() - m_start > m_least) {
        quietly([&] { closeRange({.name = m_name, .start = m_start}, true); });
    }
}

std::vector<std::string> openRangeNames() {
    std::vector<std::string> names;
    for (const OpenRange& range : rangeStack().ranges) {
        if (!range.name.empty()) {
            names.push_back(range.name);
        }
    }
    return names;
}

std::vector<raw::TextId> openRanges(Spool& spool) {
    std::vector<raw::TextId> names;
    std::ranges::transform(openRangeNames(), std::back_inserter(names),
                           [&](const std::string& name) { return spool.text(name); });
    return names;
}

} // namespace heddle::recorder

/// NVTX calls this in the library that NVTX_INJECTION64_PATH names.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t exportTable) {
    const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(exportTable(NVTX_ETID_CALLBACKS));
    if (callbacks == nullptr) {
        return 0;
    }
    heddle::recorder::hookNvtx(*callbacks);
    return 1;
}
