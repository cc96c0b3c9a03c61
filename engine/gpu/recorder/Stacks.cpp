#include "engine/gpu/recorder/Stacks.h"

#include "engine/base/Hash.h"
#include "engine/gpu/recorder/Nvtx.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace heddle::recorder {
namespace {

constexpr std::size_t maxPythonFrames = 192;
constexpr std::size_t maxNativeFrames = 128;
/// In each table. Past it the table starts again, and its entries are written again.
constexpr std::size_t maxRemembered = std::size_t{1} << 17U;

template <class Map>
auto& slotIn(Map& map, std::uint64_t key) {
    if (map.size() >= maxRemembered) {
        map.clear();
    }
    return map[key];
}

bool isOfTheRecording(std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name.empty() || name.starts_with("libheddle-record.") || name.starts_with("libcupti.") ||
           name.starts_with("libcuda.");
}

} // namespace

raw::PlaceId Stacks::placeFor(std::uint64_t key, const auto& describe) {
    raw::PlaceId& id = slotIn(m_places, key);
    if (!id) {
        raw::PlaceWanted place = describe();
        place.id = id = {++m_lastPlace.value};
        m_spool.write(std::move(place));
    }
    return id;
}

raw::StackId Stacks::entryFor(raw::StackId caller, raw::PlaceId place) {
    raw::StackId& id = slotIn(m_entries, std::uint64_t{caller.value} << 32U | place.value);
    if (!id) {
        id = {++m_lastEntry.value};
        m_spool.write(raw::StackEntry{id, caller, place});
    }
    return id;
}

raw::StackId Stacks::withPython(raw::StackId caller) {
    static thread_local std::array<PythonStack::Frame, maxPythonFrames> room;
    const auto frames = m_python.read(room);
    std::uint64_t hash = caller.value;
    for (const PythonStack::Frame& frame : frames) {
        hash = ((hash ^ hash >> 29U) + m_python.hashOf(frame)) * 0xbf58476d1ce4e5b9;
    }
    const std::scoped_lock lock(m_mutex);
    raw::StackId& chain = slotIn(m_chains, hash);
    if (!chain) {
        chain = caller;
        for (const PythonStack::Frame& frame : std::views::reverse(frames)) {
            chain = entryFor(chain, placeFor(m_python.hashOf(frame), [&] { return m_python.placeOf(frame); }));
        }
    }
    return chain;
}

raw::PlaceId Stacks::nativePlace(std::uintptr_t address) {
    std::unique_lock lock(m_mutex);
    if (const auto known = m_places.find(address); known != m_places.end()) {
        return known->second;
    }
    lock.unlock();
    const LoadedFile file = loadedFileAt(address);
    m_hasSeenPyTorch = m_hasSeenPyTorch || file.path.ends_with(pyTorchAllocator);
    lock.lock();
    if (isOfTheRecording(file.path)) {
        return slotIn(m_places, address);
    }
    return placeFor(address, [&] {
        return raw::PlaceWanted{.kind = FrameKind::Native, .file = file.path, .number = address - file.base};
    });
}

raw::StackId Stacks::whole() {
    if (!m_isWanted) {
        return {};
    }
    if (!m_python.problem().empty() && !m_hasToldProblem.exchange(true)) {
        m_spool.notice(raw::NoticeKind::Incomplete, m_python.problem() + ", so its lines are not recorded.");
    }
    const OwnRange own("Heddle: reading a stack", Nanoseconds{});
    raw::StackId stack;
    for (const std::string& range : openRangeNames()) {
        const std::scoped_lock lock(m_mutex);
        stack = entryFor(stack, placeFor(stableHash(range), [&] {
                             return raw::PlaceWanted{.kind = FrameKind::Range, .function = range};
                         }));
    }
    stack = withPython(stack);
    std::array<std::uintptr_t, maxNativeFrames> room{};
    for (const std::uintptr_t address : std::views::reverse(readNativeStack(room, m_interpreter))) {
        if (const raw::PlaceId place = nativePlace(address)) {
            const std::scoped_lock lock(m_mutex);
            stack = entryFor(stack, place);
        }
    }
    return stack;
}

raw::StackId Stacks::brief(bool mayBeSlow) {
    const raw::StackId python = withPython({});
    return python || !mayBeSlow ? python : whole();
}

} // namespace heddle::recorder
