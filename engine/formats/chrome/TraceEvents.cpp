#include "engine/formats/chrome/TraceEvents.h"

#include "engine/formats/Text.h"

#include <simdjson.h>

#include <cstring>

namespace heddle::importing {
namespace {

namespace ondemand = simdjson::ondemand;

/// A value's own text, which is cheaper than having it decoded and takes numbers in quotes too.
std::string_view tokenOf(ondemand::value& value) {
    const std::string_view token = trimmed(value.raw_json_token());
    return token.size() >= 2 && token.front() == '"' ? token.substr(1, token.size() - 2) : token;
}

std::string_view textOf(ondemand::value& value) {
    const std::string_view token = tokenOf(value);
    std::string_view decoded;
    const bool isEscaped = token.find('\\') != std::string_view::npos;
    return isEscaped && value.get_string().get(decoded) == simdjson::SUCCESS ? decoded : token;
}

/// Whatever has passed through floating point may be spelled 1024.0 or 1e3.
std::optional<std::uint64_t> countIn(ondemand::value& value) {
    std::string_view token = value.raw_json_token();
    token.remove_prefix(token.starts_with('"') ? 1 : 0);
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), count);
    if (error == std::errc() && end != token.end() && (*end == '.' || *end == 'e' || *end == 'E')) {
        double real = 0;
        std::from_chars(token.begin(), token.end(), real);
        return real < 0x1p53 ? static_cast<std::uint64_t>(real) : count;
    }
    return error == std::errc() ? std::optional(count) : std::nullopt;
}

std::optional<Dim3> dim3In(ondemand::value& value) {
    if (!value.raw_json_token().starts_with('[')) {
        return std::nullopt;
    }
    std::array<std::uint64_t, 3> sides{1, 1, 1};
    std::size_t count = 0;
    for (ondemand::value side : value.get_array()) {
        if (count < sides.size()) {
            sides.at(count++) = countIn(side).value_or(1);
        }
    }
    return count == 0 ? std::nullopt : std::optional(Dim3{sides[0], sides[1], sides[2]});
}

/// The padding behind the text makes it safe to read past a short key.
template <std::size_t Size>
bool keyIs(const char* key, const char (&name)[Size]) { // NOLINT(*-avoid-c-arrays): the length must be a constant
    return std::memcmp(key, name, Size - 1) == 0 && key[Size - 1] == '"';
}

/// Kineto has renamed its categories twice.
TraceCategory categoryNamed(std::string_view name) {
    const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, name) != names.end();
    };
    if (isOneOf({"kernel", "Kernel", "concurrent_kernel"})) {
        return TraceCategory::Kernel;
    }
    if (isOneOf({"gpu_memcpy", "Memcpy", "memcpy"})) {
        return TraceCategory::Memcpy;
    }
    if (isOneOf({"gpu_memset", "Memset", "memset"})) {
        return TraceCategory::Memset;
    }
    if (name.starts_with("graph_") && isOneOf({"graph_host_node", "graph_event_node"})) {
        return name == "graph_host_node" ? TraceCategory::HostNode : TraceCategory::EventNode;
    }
    if (isOneOf({"Runtime", "runtime", "Driver"}) || name.ends_with("_runtime") || name.ends_with("_driver")) {
        return TraceCategory::Call;
    }
    const bool isIgnored = isOneOf({"python_function", "Trace", "overhead", "cuda_sync", "cuda_event",
                                    "cuda_profiler_range", "gpu_user_annotation", "gpu_host_node"});
    return isIgnored ? TraceCategory::Ignored : TraceCategory::Range;
}

/// Returns the argument "name".
std::string_view readArguments(ondemand::value& arguments, TraceEvent& event) {
    std::string_view name;
    for (ondemand::field field : arguments.get_object()) {
        const char* key = field.key().raw();
        ondemand::value& value = field.value();
        if (keyIs(key, "correlation")) {
            event.correlation = countIn(value);
        } else if (keyIs(key, "device")) {
            event.device = countIn(value);
        } else if (keyIs(key, "stream")) {
            event.stream = countIn(value);
        } else if (keyIs(key, "registers per thread")) {
            event.registers = countIn(value);
        } else if (keyIs(key, "grid")) {
            event.grid = dim3In(value);
        } else if (keyIs(key, "block")) {
            event.block = dim3In(value);
        } else if (keyIs(key, "bytes")) {
            event.bytes = countIn(value);
        } else if (keyIs(key, "graph id")) {
            event.graph = countIn(value).value_or(0);
        } else if (keyIs(key, "graph node id")) {
            event.node = countIn(value).value_or(0);
        } else if (keyIs(key, "name")) {
            name = textOf(value);
        } else if (keyIs(key, "annotation") || keyIs(key, "record_function")) {
            event.label = value.raw_json_token().starts_with('"') ? textOf(value) : event.label;
        } else if (keyIs(key, "copy kind")) {
            event.copyKind = tokenOf(value);
        }
    }
    event.label = name.empty() ? event.label : name;
    return name;
}

/// PyTorch numbers the flows along a graph's edges from here. Those below lead from a call to its work.
constexpr std::uint64_t firstEdgeFlow = std::uint64_t{1} << 40U;

enum class EventOutcome : std::uint8_t { Kept, Ignored, Untimed };

/// Keys come in any order. It leaves an event as soon as it is known to be of no use, as half of them are.
EventOutcome readEvent(ondemand::object object, TraceEvent& event) {
    std::string_view phase;
    std::string_view givenName;
    std::optional<Nanoseconds> start;
    std::optional<Nanoseconds> duration;
    event.category = TraceCategory::Range;
    for (ondemand::field field : object) {
        const char* key = field.key().raw();
        ondemand::value& value = field.value();
        if (keyIs(key, "ph")) {
            phase = tokenOf(value);
            if (phase != "X" && phase != "M" && phase != "s" && phase != "f") {
                return EventOutcome::Ignored;
            }
        } else if (keyIs(key, "id")) {
            event.flow = countIn(value).value_or(0);
            if ((phase == "s" || phase == "f") && event.flow < firstEdgeFlow) {
                return EventOutcome::Ignored;
            }
        } else if (keyIs(key, "cat")) {
            event.category = categoryNamed(tokenOf(value));
            if (event.category == TraceCategory::Ignored) {
                return EventOutcome::Ignored;
            }
        } else if (keyIs(key, "name")) {
            event.name = textOf(value);
        } else if (keyIs(key, "pid")) {
            event.process = tokenOf(value);
        } else if (keyIs(key, "tid")) {
            event.thread = tokenOf(value);
        } else if (keyIs(key, "ts")) {
            start = parseMicroseconds(tokenOf(value));
        } else if (keyIs(key, "dur")) {
            duration = parseMicroseconds(tokenOf(value));
        } else if (keyIs(key, "args") && value.raw_json_token().starts_with('{')) {
            givenName = readArguments(value, event);
        }
    }
    if (phase == "M" && (event.name == "process_name" || event.name == "thread_name")) {
        event.category = event.name == "process_name" ? TraceCategory::ProcessName : TraceCategory::ThreadName;
        event.name = givenName;
        return EventOutcome::Kept;
    }
    if ((phase == "s" || phase == "f") && event.flow >= firstEdgeFlow && event.name == "ac2g" && start) {
        event.category = phase == "s" ? TraceCategory::EdgeStart : TraceCategory::EdgeEnd;
        event.start = *start;
        return EventOutcome::Kept;
    }
    if (phase != "X" || !start || !duration) {
        return phase == "X" ? EventOutcome::Untimed : EventOutcome::Ignored;
    }
    event.start = *start;
    event.duration = std::max(*duration, Nanoseconds{});
    return EventOutcome::Kept;
}

void readDevice(ondemand::object object, std::vector<DeviceInfo>& devices) {
    constexpr std::uint64_t maxDevices = 1024;
    DeviceInfo device;
    std::uint64_t ordinal = devices.size();
    for (ondemand::field field : object) {
        const char* key = field.key().raw();
        const std::uint64_t number = countIn(field.value()).value_or(0);
        const auto small = static_cast<int>(std::min<std::uint64_t>(number, 100'000));
        if (keyIs(key, "id")) {
            ordinal = number;
        } else if (keyIs(key, "name")) {
            device.name = textOf(field.value());
        } else if (keyIs(key, "totalGlobalMem")) {
            device.memory = {number};
        } else if (keyIs(key, "computeMajor") || keyIs(key, "major")) {
            device.capability += small * 10;
        } else if (keyIs(key, "computeMinor") || keyIs(key, "minor")) {
            device.capability += small;
        } else if (keyIs(key, "numSms")) {
            device.multiprocessors = small;
        }
    }
    if (ordinal < maxDevices) {
        devices.resize(std::max<std::size_t>(devices.size(), ordinal + 1));
        devices[ordinal] = std::move(device);
    }
}

} // namespace

std::optional<Nanoseconds> parseMicroseconds(std::string_view text) {
    // Sums and differences of two times still fit.
    constexpr std::int64_t largest = 3'000'000'000'000'000'000;
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative ? 1 : 0);
    const auto* mark = std::ranges::find_if(text, [](char c) { return c == 'e' || c == 'E'; });
    const std::string_view digits(text.begin(), mark);
    std::int16_t exponent = 0;
    if (mark != text.end()) {
        const char* first = mark + (text.substr(digits.size() + 1).starts_with('+') ? 2 : 1);
        if (const auto [end, error] = std::from_chars(first, text.end(), exponent);
            error != std::errc() || end != text.end()) {
            return std::nullopt;
        }
    }
    const std::size_t point = std::ranges::find(digits, '.') - digits.begin();
    // How many more digits lie above the nanosecond's point.
    auto wanted = static_cast<std::int64_t>(point) + exponent + 3;
    std::int64_t count = 0;
    for (std::size_t at = 0; at < digits.size() || wanted > 0; ++at) {
        if (at == point && at < digits.size()) {
            continue;
        }
        const char digit = at < digits.size() ? digits[at] : '0';
        if (digits.empty() || !isDigit(digit) || (wanted > 0 && count > largest / 10)) {
            return std::nullopt;
        }
        count = wanted > 0 ? count * 10 + (digit - '0') : count + (wanted == 0 && digit >= '5' ? 1 : 0);
        --wanted;
    }
    return Nanoseconds(isNegative ? -count : count);
}

struct TraceEventParser::State {
    ondemand::parser parser;
    std::vector<TraceEvent> events;
    std::size_t untimed = 0;
};

TraceEventParser::TraceEventParser() : m_state(std::make_unique<State>()) {}
TraceEventParser::~TraceEventParser() = default;

// Inlining everything keeps the iterator in registers.
[[gnu::flatten]] std::optional<std::span<const TraceEvent>> TraceEventParser::parse(std::string& text,
                                                                                    std::size_t length) {
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    std::vector<TraceEvent>& events = m_state->events;
    events.clear();
    m_state->untimed = 0;
    try {
        // Room to spare, or the parser would allocate again for each part that is a little longer than the last.
        if (m_state->parser.capacity() < length && m_state->parser.allocate(length * 3 / 2) != simdjson::SUCCESS) {
            return std::nullopt;
        }
        ondemand::document document = m_state->parser.iterate(text.data(), length, text.capacity());
        for (ondemand::object object : document.get_array()) {
            const EventOutcome outcome = readEvent(object, events.emplace_back());
            m_state->untimed += outcome == EventOutcome::Untimed ? 1 : 0;
            if (outcome != EventOutcome::Kept) {
                events.pop_back();
            }
        }
        const bool isAllRead = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
        return isAllRead ? std::optional<std::span<const TraceEvent>>(events) : std::nullopt;
    } catch (const simdjson::simdjson_error&) {
        return std::nullopt;
    }
}

std::size_t TraceEventParser::untimed() const {
    return m_state->untimed;
}

std::vector<DeviceInfo> TraceEventParser::parseDevices(std::string text) {
    std::vector<DeviceInfo> devices;
    mendUtf8(text);
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    try {
        ondemand::document document = m_state->parser.iterate(text.data(), text.size(), text.capacity());
        for (ondemand::object object : document.get_array()) {
            readDevice(object, devices);
        }
    } catch (const simdjson::simdjson_error&) {
        return devices;
    }
    return devices;
}

} // namespace heddle::importing
