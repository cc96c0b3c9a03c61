#include "engine/protocol/Link.h"

#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/protocol/Members.h"

#include <fmt/format.h>

namespace heddle {
namespace {

constexpr std::string_view greetingStart = "\x01heddle-gpu ";

/// Calls `visit` with the document and the linked files of a request that has them.
template <class Visit>
void visitState(Request& request, Visit visit) {
    std::visit(Overloaded{[&](RunRequest& run) { visit(run.document, run.files); },
                          [&](ApplyRequest& apply) { visit(apply.state.document, apply.state.files); },
                          [&](DebugRequest& debug) { visit(debug.state.document, debug.state.files); },
                          [&](StreamsRequest& streams) { visit(streams.document, streams.files); },
                          [](auto& /*other*/) {}},
               request);
}

} // namespace

void fields(auto& archive, CompileRequest& request) {
    Code& code = request.code;
    archive(code.source, code.settings.files, code.settings.includes, code.settings.defines, code.settings.architecture,
            code.settings.flags, code.settings.hostSource, code.settings.libraries, code.files, code.instances);
}
void fields(auto& archive, RunRequest& request) {
    archive(request.executable, request.document, request.disabled, request.launches, request.files,
            request.wholeBuffers, request.allowsHostCode);
}
void fields(auto& archive, StreamsRequest& request) {
    archive(request.executable, request.document, request.mode, request.launches, request.files, request.wholeBuffers);
}
void fields(auto& archive, DestroyRequest& request) {
    archive(request.executable);
}

namespace step {

void fields(auto& archive, HasMembers auto& step) {
    archiveMembers(archive, step);
}

} // namespace step

void fields(auto& archive, ApplyRequest& request) {
    archive(request.state);
}
void fields(auto& archive, DebugRequest& request) {
    archive(request.state, request.question, request.node);
}

void fields(auto& archive, StepRequest& request) {
    archive(request.step);
}

std::string linkGreeting() {
    return fmt::format("{}{}\n", greetingStart, HEDDLE_VERSION);
}

std::string RequestWriter::frame(Request request) {
    visitState(request, [this](auto& document, auto& files) { m_sent.shrink(document, files); });
    return makeFrame(encodeVariant(request), Compression::None);
}

std::string frameEvent(const Event& event) {
    return makeFrame(encodeEvent(event), Compression::None);
}

void FrameQueue::feed(std::string_view bytes) {
    m_bytes.erase(0, std::exchange(m_read, 0)).append(bytes);
}

std::optional<std::string> FrameQueue::nextPayload() {
    std::string_view rest = unread();
    auto payload = takeFrame(rest);
    m_read = m_bytes.size() - rest.size();
    return payload;
}

std::optional<Request> RequestReader::next() {
    const auto payload = nextPayload();
    if (!payload) {
        return std::nullopt;
    }
    auto request = decodeVariant<Request>(*payload);
    if (!request) {
        throw Error("a request is of an unknown kind");
    }
    visitState(*request, [this](auto& document, auto& files) { m_sent.restore(document, files); });
    return request;
}

VersionMismatch::VersionMismatch(std::string_view theirs)
    : Error(fmt::format("heddle-gpu is version {}, and heddle is version {}", theirs, HEDDLE_VERSION)),
      version(theirs) {}

bool GreetedQueue::findGreeting() {
    constexpr std::size_t longestGreeting = 64;
    const std::size_t start = unread().find(greetingStart);
    // What is skipped is not kept, however much a shell prints.
    skip(start != std::string_view::npos ? start : unread().size() - std::min(unread().size(), greetingStart.size()));
    const std::string_view line = unread().substr(0, longestGreeting);
    const std::size_t end = line.find('\n');
    if (start == std::string_view::npos || (end == std::string_view::npos && line.size() < longestGreeting)) {
        return false;
    }
    if (const std::string_view version = line.substr(0, end).substr(greetingStart.size()); version != HEDDLE_VERSION) {
        throw VersionMismatch(version);
    }
    skip(end + 1);
    return true;
}

std::optional<std::string> GreetedQueue::nextAfterGreeting() {
    m_greeted = m_greeted || findGreeting();
    return m_greeted ? nextPayload() : std::nullopt;
}

std::optional<Event> EventReader::next() {
    while (const auto payload = nextAfterGreeting()) {
        if (auto event = decodeEvent(*payload)) {
            return event;
        }
    }
    return std::nullopt;
}

} // namespace heddle
