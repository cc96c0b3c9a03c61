#include "engine/gpu/recorder/PythonStack.h"

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

namespace heddle::recorder {
namespace {

constexpr int oldestMinor = 10;
constexpr int newestMinor = 15;
constexpr std::size_t typeInObject = 8;

template <class T>
T fieldAt(const void* object, std::size_t offset) {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const char*>(object) + offset, sizeof(T));
    return value;
}

template <class Pointer>
bool findInProgram(Pointer& pointer, const char* name) {
    pointer = reinterpret_cast<Pointer>(dlsym(RTLD_DEFAULT, name));
    return pointer != nullptr;
}

/// Python spells a byte of a file's name that is not UTF-8 as a lone surrogate.
void appendLetter(std::string& text, std::uint32_t letter) {
    if (letter < 0x80 || (letter >= 0xdc80 && letter <= 0xdcff)) {
        text += static_cast<char>(letter & 0xffU);
        return;
    }
    const unsigned tail = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
    text += static_cast<char>((0xff80U >> tail) | (letter >> (6 * tail)));
    for (unsigned byte = tail; byte-- > 0;) {
        text += static_cast<char>(0x80U | ((letter >> (6 * byte)) & 0x3fU));
    }
}

} // namespace

PythonStack::PythonStack() {
    const char* (*version)() = nullptr;
    const void* typeType = nullptr;
    if (!findInProgram(version, "Py_GetVersion") || !findInProgram(m_thisThread, "PyGILState_GetThisThreadState")) {
        return;
    }
    const std::string name(version(), std::strcspn(version(), " "));
    m_minor = name.starts_with("3.") ? static_cast<int>(std::strtol(name.c_str() + 2, nullptr, 10)) : 0;
    m_layout = m_minor == 10   ? Layout{24, std::nullopt, 32, 24}
               : m_minor == 11 ? Layout{56, 8, 32, 48}
               : m_minor == 12 ? Layout{56, 0, 0, 8}
                               : Layout{72, std::nullopt, 0, 8};
    if (m_minor < oldestMinor || m_minor > newestMinor) {
        m_problem = "Heddle reads the stacks of Python 3.10 to 3.15, and this is " + name;
    } else if (!findInProgram(m_codeType, "PyCode_Type") || !findInProgram(typeType, "PyType_Type") ||
               fieldAt<const void*>(m_codeType, typeInObject) != typeType || !findCodeMembers() ||
               !findInProgram(m_isInitialized, "Py_IsInitialized") || !findInProgram(m_lineOf, "PyCode_Addr2Line") ||
               !findInProgram(m_lengthOf, "PyUnicode_GetLength") || !findInProgram(m_letterOf, "PyUnicode_ReadChar") ||
               (m_minor >= 12 && !findInProgram(m_lastInstruction, "PyUnstable_InterpreterFrame_GetLasti"))) {
        m_problem = "Heddle cannot read the stacks of this build of Python " + name + ", which may be free-threaded";
    }
    m_thisThread = m_problem.empty() ? m_thisThread : nullptr;
}

bool PythonStack::findCodeMembers() {
    // PyMemberDef and the number of its slot are part of the stable ABI.
    struct Member {
        const char* name;
        int type;
        std::size_t offset;
        int flags;
        const char* help;
    };
    constexpr int membersSlot = 72;
    const Member* (*slotOf)(const void* type, int slot) = nullptr;
    const Member* member = findInProgram(slotOf, "PyType_GetSlot") ? slotOf(m_codeType, membersSlot) : nullptr;
    for (; member != nullptr && member->name != nullptr; ++member) {
        const std::string_view name = member->name;
        m_file = name == "co_filename" ? member->offset : m_file;
        m_name = name == (m_minor == 10 ? "co_name" : "co_qualname") ? member->offset : m_name;
        m_firstLine = name == "co_firstlineno" ? member->offset : m_firstLine;
    }
    return m_file != 0 && m_name != 0 && m_firstLine != 0;
}

int PythonStack::instructionOf(const char* frame, const char* code) const {
    if (m_minor == 10) {
        return 2 * fieldAt<int>(frame, 96); // f_lasti
    }
    // prev_instr, from co_code_adaptive.
    return m_minor == 11 ? static_cast<int>(fieldAt<const char*>(frame, 56) - (code + 184)) : m_lastInstruction(frame);
}

std::span<PythonStack::Frame> PythonStack::read(std::span<Frame> room) const {
    // Once Python shuts down, it frees the state of threads that are still running.
    const char* thread = m_thisThread != nullptr && m_isInitialized() != 0 ? m_thisThread() : nullptr;
    const char* frame = thread != nullptr ? fieldAt<const char*>(thread, m_layout.frameInThread) : nullptr;
    if (frame != nullptr && m_layout.frameInCFrame) {
        frame = fieldAt<const char*>(frame, *m_layout.frameInCFrame);
    }
    std::size_t count = 0;
    for (; frame != nullptr && count < room.size(); frame = fieldAt<const char*>(frame, m_layout.previous)) {
        // From 3.14 the lowest bits are tags. A frame that only enters the interpreter has None for its code.
        const auto* code =
            reinterpret_cast<const char*>(fieldAt<std::uintptr_t>(frame, m_layout.code) & ~std::uintptr_t{7});
        if (code != nullptr && fieldAt<const void*>(code, typeInObject) == m_codeType) {
            room[count++] = {code, instructionOf(frame, code)};
        }
    }
    return room.first(count);
}

std::uint64_t PythonStack::hashOf(const Frame& frame) const {
    const auto place = std::uint64_t{fieldAt<std::uint32_t>(frame.code, m_firstLine)} << 32U |
                       static_cast<std::uint32_t>(frame.instruction);
    return reinterpret_cast<std::uintptr_t>(frame.code) * 0x9e3779b97f4a7c15 +
           fieldAt<std::uint64_t>(frame.code, m_file) * 0xc2b2ae3d27d4eb4f +
           fieldAt<std::uint64_t>(frame.code, m_name) * 0x165667b19e3779f9 + place;
}

std::string PythonStack::textAt(const char* code, std::size_t offset) const {
    constexpr std::ptrdiff_t longest = 4096;
    const auto* object = fieldAt<const char*>(code, offset);
    std::string text;
    for (std::ptrdiff_t index = 0, length = std::min(m_lengthOf(object), longest); index < length; ++index) {
        appendLetter(text, m_letterOf(object, index));
    }
    return text;
}

raw::PlaceWanted PythonStack::placeOf(const Frame& frame) const {
    return {.kind = FrameKind::Python,
            .file = textAt(frame.code, m_file),
            .function = textAt(frame.code, m_name),
            .number = static_cast<std::uint64_t>(std::max(m_lineOf(frame.code, frame.instruction), 0))};
}

} // namespace heddle::recorder
