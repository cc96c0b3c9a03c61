#pragma once

#include "engine/gpu/recorder/NativeStack.h"
#include "engine/gpu/recorder/PythonStack.h"
#include "engine/gpu/recorder/Spool.h"

namespace heddle::recorder {

inline constexpr std::string_view pyTorchAllocator = "libc10_cuda.so";

/// Records where in its code the calling thread is. Each place and each stack is written once, and heddle-gpu looks up
/// names and lines. Any thread may call it with any lock held: its own lock is held over nothing but the spool.
class Stacks {
public:
    /// This calls the loader. Unless it `isWanted`, every stack is none.
    Stacks(Spool& spool, bool isWanted) : m_spool(spool), m_isWanted(isWanted) {}

    bool isWanted() const { return m_isWanted; }
    /// Whether a stack has led through PyTorch's allocator, as its first cudaMalloc does.
    bool hasSeenPyTorch() const { return m_hasSeenPyTorch; }

    /// The open NVTX ranges, the Python frames, and the native frames inside those. It takes about 20 µs.
    raw::StackId whole();
    /// The Python frames alone, which take about 0.1 µs. On a thread that has none it is `whole`, if `mayBeSlow`.
    raw::StackId brief(bool mayBeSlow);

private:
    raw::StackId withPython(raw::StackId caller);
    raw::PlaceId nativePlace(std::uintptr_t address);
    /// These need the lock.
    raw::PlaceId placeFor(std::uint64_t key, const auto& describe);
    raw::StackId entryFor(raw::StackId caller, raw::PlaceId place);

    Spool& m_spool;
    const bool m_isWanted;
    const PythonStack m_python;
    const LoadedFile m_interpreter = loadedFileAt(reinterpret_cast<std::uintptr_t>(m_python.interpreter()));
    std::atomic_bool m_hasToldProblem = false;
    std::atomic_bool m_hasSeenPyTorch = false;

    std::mutex m_mutex;
    /// By a native address, a range's text, or the hash of a Python frame. None for a frame of no interest.
    std::unordered_map<std::uint64_t, raw::PlaceId> m_places;
    /// By caller and place.
    std::unordered_map<std::uint64_t, raw::StackId> m_entries;
    /// By the hash of a caller and all the Python frames inside it.
    std::unordered_map<std::uint64_t, raw::StackId> m_chains;
    raw::PlaceId m_lastPlace;
    raw::StackId m_lastEntry;
};

} // namespace heddle::recorder
