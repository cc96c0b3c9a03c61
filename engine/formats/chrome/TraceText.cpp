#include "engine/formats/chrome/TraceText.h"

#include "engine/formats/Text.h"

namespace heddle::importing {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Where the value of this quoted key starts. Inside a string the quotes would be escaped, so this finds only keys.
std::size_t valueOfKey(std::string_view text, std::string_view key, std::size_t from = 0) {
    for (std::size_t at = from; (at = text.find(key, at)) != nowhere; ++at) {
        const std::size_t colon = text.find_first_not_of(blanks, at + key.size());
        if (colon != nowhere && text[colon] == ':') {
            return text.find_first_not_of(blanks, colon + 1);
        }
    }
    return nowhere;
}

/// It may be in quotes, as the numbers of events may.
std::optional<std::uint64_t> numberOfKey(std::string_view text, std::string_view key) {
    const std::size_t at = valueOfKey(text, key);
    return at == nowhere ? std::nullopt : leadingNumber(text.substr(text[at] == '"' ? at + 1 : at));
}

/// One past the end of the object or array at `start`. Blanks out control characters in strings, which Kineto does not
/// escape. Nor does it escape quotes, so a string that is still open after a comma at the end of a line ends there.
std::size_t endOfValue(std::string& text, std::size_t start) {
    bool inString = false;
    for (std::size_t at = start, depth = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"') {
            inString = !inString;
        } else if (inString && c == '\\') {
            ++at;
        } else if (inString && static_cast<unsigned char>(c) < 0x20) {
            inString = text[at - 1] != ',' || (c != '\n' && c != '\r');
            text[at] = inString ? ' ' : c;
        } else if (!inString && (c == '{' || c == '[')) {
            ++depth;
        } else if (!inString && (c == '}' || c == ']') && --depth == 0) {
            return at + 1;
        }
    }
    return nowhere;
}

/// The last comma between two objects. It is nearly always between two events, and the parser notices if not.
std::size_t lastLikelyBoundary(std::string_view text) {
    for (std::size_t brace = text.size(); (brace = text.rfind('{', brace - 1)) != nowhere && brace > 1;) {
        const std::string_view before = trimmed(text.substr(0, brace));
        if (before.ends_with(',') && trimmed(before.substr(0, before.size() - 1)).ends_with('}')) {
            return before.size() - 1;
        }
    }
    return nowhere;
}

/// The buffer always starts with a bracket, and the next event follows it.
class EventSplitter {
public:
    EventSplitter(FileStream& stream, const std::function<void(const TraceEvent&)>& take)
        : m_stream(stream), m_text(stream.buffer()), m_take(take) {}

    TraceSurroundings run(std::size_t bracket) {
        std::string around = m_text.substr(0, bracket);
        const bool isBare = trimmed(around).empty();
        m_text.erase(0, bracket);
        for (bool more = true; more && !m_hasEnded;) {
            more = readAsMuchAgain();
            if (!more || !takeAtOnce()) {
                takeOneByOne();
            }
        }
        // The format lets a bare array go without its last bracket, but then a cut looks the same.
        m_result.isCut = !m_hasEnded;
        if (m_hasEnded) {
            m_stream.readRest();
            m_result.isCut = m_stream.isCut() || (!isBare && m_text.find('}') == nowhere);
            around += m_text;
        }
        describeMachine(around);
        describeRank(around);
        return std::move(m_result);
    }

private:
    /// So that an event of any length is scanned only a few times.
    bool readAsMuchAgain() {
        const std::size_t wanted = 2 * m_text.size();
        while (m_stream.readMore()) {
            if (m_text.size() >= wanted) {
                return true;
            }
        }
        return false;
    }

    bool deliver(std::string& text, std::size_t length) {
        const auto events = m_parser.parse(text, length);
        if (events) {
            std::ranges::for_each(*events, std::cref(m_take));
            m_result.damagedEvents += m_parser.untimed();
        }
        return events.has_value();
    }

    bool takeAtOnce() {
        const std::size_t comma = lastLikelyBoundary(m_text);
        if (comma == nowhere) {
            return false;
        }
        m_text[comma] = ']';
        const bool taken = deliver(m_text, comma + 1);
        m_text[comma] = ',';
        if (taken) {
            m_text.erase(1, comma);
        }
        return taken;
    }

    /// For the end of the array, and around damage, which then costs only the event that has it.
    void takeOneByOne() {
        std::size_t at = 1;
        std::string event;
        while (!m_hasEnded && (at = m_text.find_first_of("{]", at)) != nowhere) {
            m_hasEnded = m_text[at] == ']';
            const std::size_t end = m_hasEnded ? at + 1 : endOfValue(m_text, at);
            if (end == nowhere) {
                break;
            }
            if (!m_hasEnded) {
                event.assign("[").append(m_text, at, end - at).append("] ");
                if (!deliver(event, event.size() - 1) && !(mendUtf8(event) && deliver(event, event.size() - 1))) {
                    ++m_result.damagedEvents;
                }
            }
            at = end;
        }
        m_text.erase(1, at - 1);
    }

    void describeMachine(std::string& around) {
        const auto numberFor = [&](std::string_view key) { return numberOfKey(around, key).value_or(0); };
        m_result.base = Nanoseconds(std::min<std::uint64_t>(numberFor(R"("baseTimeNanoseconds")"), 1ULL << 62U));
        const std::size_t list =
            std::min(valueOfKey(around, R"("deviceProperties")"), valueOfKey(around, R"("computeProperties")"));
        if (const std::size_t end = list == nowhere ? nowhere : endOfValue(around, list); end != nowhere) {
            m_result.devices = m_parser.parseDevices(around.substr(list, end - list));
        }
        for (DeviceInfo& device : m_result.devices) {
            device.driverVersion = static_cast<int>(numberFor(R"("cuda_driver_version")") % 1'000'000);
        }
    }

    void describeRank(std::string& around) {
        if (const std::size_t at = valueOfKey(around, R"("host_name")"); at != nowhere && around[at] == '"') {
            m_result.host = around.substr(at + 1, std::min<std::size_t>(around.find('"', at + 1) - at - 1, 255));
            mendUtf8(m_result.host);
        }
        const std::size_t start = valueOfKey(around, R"("distributedInfo")");
        const std::size_t end = start == nowhere || around[start] != '{' ? nowhere : endOfValue(around, start);
        if (end == nowhere) {
            return;
        }
        const std::string_view facts = std::string_view(around).substr(start, end - start);
        const auto numberFor = [&](std::string_view key) -> std::optional<std::uint32_t> {
            const auto number = numberOfKey(facts, key);
            return number && *number < UINT32_MAX ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
        };
        if (const auto rank = numberFor(R"("rank")")) {
            m_result.rank = Rank{*rank, numberFor(R"("world_size")")};
        }
    }

    FileStream& m_stream;
    std::string& m_text;
    const std::function<void(const TraceEvent&)>& m_take;
    TraceEventParser m_parser;
    TraceSurroundings m_result;
    bool m_hasEnded = false;
};

} // namespace

std::optional<std::size_t> findTraceEvents(FileStream& stream) {
    const std::string& text = stream.buffer();
    const std::size_t first = text.find_first_not_of(blanks);
    if (first != nowhere && text[first] == '[' && trimmed(std::string_view(text).substr(first + 1)).starts_with('{') &&
        valueOfKey(text, R"("ph")") != nowhere) {
        return first;
    }
    constexpr std::size_t overlap = 256;
    for (std::size_t from = 0;;) {
        if (const std::size_t at = valueOfKey(text, R"("traceEvents")", from); at != nowhere && text[at] == '[') {
            return at;
        }
        from = text.size() - std::min(text.size(), overlap);
        if (!stream.readMore()) {
            return std::nullopt;
        }
    }
}

TraceSurroundings streamTraceEvents(FileStream& stream, std::size_t bracket,
                                    const std::function<void(const TraceEvent&)>& take) {
    return EventSplitter(stream, take).run(bracket);
}

} // namespace heddle::importing
