#pragma once

#include "engine/trace/records/Records.h"

#include <span>

namespace heddle::recorder {

/// Reads the calling thread's Python frames. It never takes the GIL, so it cannot deadlock, and needs none: a thread's
/// frames change only while that thread runs Python, and it touches no reference count.
class PythonStack {
public:
    struct Frame {
        const char* code = nullptr;
        /// In bytes.
        int instruction = 0;
    };

    /// Finds the interpreter, if the program has one. This calls the loader.
    PythonStack();

    /// Why the program's Python cannot be read. Empty if it can, or if there is none.
    const std::string& problem() const { return m_problem; }
    /// An address in the interpreter's machine code, or null.
    const void* interpreter() const { return reinterpret_cast<const void*>(m_thisThread); }

    /// Fills `room` from the innermost frame outwards.
    std::span<Frame> read(std::span<Frame> room) const;
    /// Tells places apart, also when a code object's address is used again.
    std::uint64_t hashOf(const Frame& frame) const;
    raw::PlaceWanted placeOf(const Frame& frame) const;

private:
    /// Offsets that CPython does not publish.
    struct Layout {
        std::size_t frameInThread = 0;
        /// Up to 3.12 the thread points to a C frame, which points to the current frame.
        std::optional<std::size_t> frameInCFrame;
        std::size_t code = 0;
        std::size_t previous = 0;
    };

    bool findCodeMembers();
    int instructionOf(const char* frame, const char* code) const;
    std::string textAt(const char* code, std::size_t offset) const;

    std::string m_problem;
    int m_minor = 0;
    Layout m_layout;
    const void* m_codeType = nullptr;
    std::size_t m_file = 0;
    std::size_t m_name = 0;
    std::size_t m_firstLine = 0;

    const char* (*m_thisThread)() = nullptr;
    int (*m_isInitialized)() = nullptr;
    int (*m_lastInstruction)(const char* frame) = nullptr;
    int (*m_lineOf)(const char* code, int instruction) = nullptr;
    std::ptrdiff_t (*m_lengthOf)(const char* text) = nullptr;
    std::uint32_t (*m_letterOf)(const char* text, std::ptrdiff_t index) = nullptr;
};

} // namespace heddle::recorder
