#include "ui/timeline/Colouring.h"

#include "engine/base/Hash.h"
#include "ui/timeline/Timeline.h"
#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <cmath>
#include <numbers>

namespace heddle::ui {
namespace {

SpanLook faintLook(const QColor& colour, double share) {
    return {mix(colours().panel, colour, share), true};
}

SpanLook lookOfCall(HostSpanKind kind) {
    switch (kind) {
    case HostSpanKind::GraphLaunch:
    case HostSpanKind::WorkLaunch:
        return {colours().host};
    case HostSpanKind::Capture:
    case HostSpanKind::Instantiate:
    case HostSpanKind::Update:
        return {colours().conditional};
    case HostSpanKind::Memory:
        return {colours().memory};
    case HostSpanKind::Range:
        return faintLook(colours().host, 0.26);
    case HostSpanKind::Wait:
        return faintLook(colours().neutral, 0.3);
    case HostSpanKind::OtherCall:
        break;
    }
    return {colours().neutral};
}

/// Every tile size of "gemm" is one kernel here, but "Mul" and "add" are two, though they share a template.
QString kernelGroupName(const WorkName& name) {
    const bool isVariant = !name.family.empty() && name.brief.starts_with(name.family);
    return qt(isVariant ? name.family : name.brief.empty() ? name.whole : name.brief);
}

/// A name asks for the same hue in every file.
std::size_t preferredHue(const QString& name) {
    return (stableHash(utf8(name)) >> 8U) % Colouring::hueCount;
}

} // namespace

std::size_t samplePlace(std::size_t sample, std::size_t count, std::size_t limit) {
    if (count <= limit) {
        return sample;
    }
    const double turns = (static_cast<double>(sample) + 0.5) * std::numbers::phi;
    return std::min(static_cast<std::size_t>((turns - std::floor(turns)) * static_cast<double>(count)), count - 1);
}

QColor Colouring::hue(std::size_t index) {
    constexpr std::array<QRgb, hueCount> dark{0x5aa9ff, 0x62c462, 0xe088dc, 0xc5ccff,
                                              0xa385f5, 0xbfd96a, 0x3d9fb8, 0xb4ecc8};
    constexpr std::array<QRgb, hueCount> light{0x1f70d4, 0x2a8430, 0xb238ad, 0x2b3c92,
                                               0x7b50d8, 0x5f7a08, 0x0f6478, 0x1f5139};
    return (theme().isDark() ? dark : light).at(index);
}

Colouring::Colouring(ColourBy by) : m_by(by) {
    for (std::size_t kind = 0; kind < spellings(Kind{}).size(); ++kind) {
        m_groups.push_back({kindLabel(static_cast<Kind>(kind)), static_cast<Kind>(kind)});
    }
}

template <class MakeName>
std::size_t Colouring::groupFor(const void* origin, bool wantsHue, MakeName name) const {
    const auto [known, isNew] = m_byOrigin.try_emplace(origin);
    if (isNew) {
        const auto [named, isNewName] = m_byName.try_emplace({name(), wantsHue}, m_groups.size());
        if (isNewName) {
            m_groups.push_back({.name = named->first.first, .wantsHue = wantsHue});
        }
        known->second = named->second;
    }
    return known->second;
}

/// Work in graphs goes before work outside them, much of which is a program's start.
template <class SpanAt>
std::vector<std::size_t> Colouring::largestGroups(std::size_t count, SpanAt spanAt) const {
    constexpr std::size_t maxSamples = 16'384;
    std::map<std::size_t, std::pair<Nanoseconds, Nanoseconds>> times;
    for (std::size_t sample = 0; sample < std::min(count, maxSamples); ++sample) {
        const Entry span = spanAt(samplePlace(sample, count, maxSamples));
        const std::size_t group = groupOfSpan(span);
        auto& [inGraphs, outside] =
            times[m_by == ColourBy::Kind ? static_cast<std::size_t>(m_groups[group].kind) : group];
        (span.gpuSpan()->launch ? inGraphs : outside) += span.range().length();
    }
    std::vector<std::size_t> groups;
    std::ranges::transform(times, std::back_inserter(groups), [](const auto& each) { return each.first; });
    std::ranges::stable_sort(groups, std::greater(), [&](std::size_t group) { return times.at(group); });
    return groups;
}

Colouring::Colouring(ColourBy by, const Timeline& timeline) : Colouring(by) {
    if (timeline.rows.empty()) {
        return;
    }
    const Entry first{timeline.tracks.front().get()};
    m_shown = largestGroups(first.trace().spans.size(), [&](std::size_t span) { return first.spanAt(span); });
    giveHues(m_shown);
    if (first.track->run) {
        const auto& spans = first.trace()[timeline.rows.front()[0].launch()].spans;
        m_shown = largestGroups(spans.size(), [&](std::size_t place) { return first.spanAt(spans[place].index); });
        giveHues(m_shown);
    }
}

void Colouring::giveHues(const std::vector<std::size_t>& groups) {
    for (const std::size_t index : groups) {
        Group& group = m_groups[index];
        for (std::size_t step = 0; group.wantsHue && !group.hue && step < hueCount; ++step) {
            const std::size_t candidate = (preferredHue(group.name) + step) % hueCount;
            if (!std::exchange(m_isTaken.at(candidate), true)) {
                group.hue = candidate;
            }
        }
    }
}

std::size_t Colouring::groupOfSpan(Entry span) const {
    const Trace& trace = span.trace();
    const NodeDetails* details = span.graph() ? &trace[span.graph()].detailsOf(span.gpuSpan()->node.index) : nullptr;
    if (m_by >= ColourBy::Function && details != nullptr && details->line) {
        const Frame& line = trace[details->line];
        return groupFor(&line, true, [&] {
            return qt(m_by == ColourBy::Line || line.function.empty() ? placeName(line) : codeName(line));
        });
    }
    const Kind kind = kindOf(span);
    if (kind != Kind::Kernel) {
        return static_cast<std::size_t>(kind);
    }
    const bool wantsHue = m_by == ColourBy::Kernel;
    if (const Node* node = span.node(); node != nullptr && trace.hasCode() && !details->name) {
        return groupFor(node, wantsHue, [&] { return qt(node->as<Kernel>()->function); });
    }
    const Ref<Work> work = span.gpuSpan()->work;
    const Ref<WorkName> ofWork = work ? trace[work].name : Ref<WorkName>{};
    const Ref<WorkName> name = details != nullptr && details->name ? details->name : ofWork;
    return name ? groupFor(&trace[name], wantsHue, [&] { return kernelGroupName(trace[name]); })
                : static_cast<std::size_t>(kind);
}

std::size_t Colouring::groupOf(Entry entry) const {
    if (entry.gpuSpan()) {
        return groupOfSpan(entry);
    }
    const Trace& trace = entry.trace();
    const void* origin = nullptr;
    if (const HostSpan* span = entry.hostSpan()) {
        origin = span->label ? &trace[span->label] : nullptr;
    } else if (const Ref<ObservedGraph> graph = trace.launches[entry.index].graph) {
        origin = &trace[graph];
    }
    return groupFor(origin, false, [&] { return origin != nullptr ? nameOf(entry) : QString("unnamed"); });
}

bool Colouring::isStrong(const Group& group) const {
    return group.hue || m_by == ColourBy::Kind || group.kind != Kind::Kernel;
}

QColor Colouring::colourOf(const Group& group) const {
    if (isStrong(group)) {
        return group.hue ? hue(*group.hue) : kindColour(group.kind);
    }
    // A tinge keeps neighbours apart, and is too weak to be taken for a colour of the legend.
    return group.wantsHue ? mix(colours().neutral, hue(preferredHue(group.name)), 0.2) : colours().neutral;
}

SpanLook Colouring::lookOf(Entry entry) const {
    if (entry.gpuSpan()) {
        const std::size_t group = groupOfSpan(entry);
        const QColor colour = colourOf(m_groups[group]);
        return entry.track->isBaseline ? faintLook(colour, 0.3) : SpanLook{colour};
    }
    return entry.hostSpan() ? lookOfCall(entry.hostSpan()->kind) : faintLook(colours().accent, 0.42);
}

std::vector<Colouring::Swatch> Colouring::legend() const {
    std::vector<Swatch> swatches;
    for (const std::size_t index : m_shown) {
        if (const Group& group = m_groups[index]; isStrong(group)) {
            swatches.push_back({group.name, colourOf(group)});
        }
    }
    if (swatches.size() < m_shown.size()) {
        swatches.push_back({"others", colours().neutral});
    }
    return swatches;
}

} // namespace heddle::ui
