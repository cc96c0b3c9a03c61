#include "ui/timeline/BlockContents.h"

#include "ui/model/Observed.h"
#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

BlockContents::BlockContents(const Colouring& colouring, const Row& row, std::size_t first, std::size_t count,
                             std::size_t limit)
    : m_colouring(colouring), m_count(count), m_isExact(count <= limit) {
    std::vector<Part> read;
    read.reserve(std::min(count, limit));
    for (std::size_t sample = 0; sample < std::min(count, limit); ++sample) {
        const Entry entry = row[first + samplePlace(sample, count, limit)];
        read.push_back({colouring.groupOf(entry), entry, 0, entry.range().length()});
    }
    std::ranges::sort(read, {}, &Part::group);
    for (const Part& each : read) {
        if (m_parts.empty() || m_parts.back().group != each.group) {
            m_parts.push_back({each.group, each.example});
        }
        ++m_parts.back().count;
        m_parts.back().time += each.time;
        m_time += each.time;
    }
    std::ranges::stable_sort(m_parts, std::greater(), &Part::time);
}

double BlockContents::shareOf(std::size_t part) const {
    return 1.0 * m_parts[part].time / std::max(m_time, Nanoseconds(1));
}

/// Groups can share a colour, as all kernels do when they are coloured by kind.
SpanLook BlockContents::look() const {
    std::vector<std::pair<SpanLook, Nanoseconds>> times;
    for (const Part& part : m_parts) {
        const SpanLook own = m_colouring.lookOf(part.example);
        const auto same = std::ranges::find(times, own.colour, [](const auto& each) { return each.first.colour; });
        (same == times.end() ? times.emplace_back(own, Nanoseconds{}) : *same).second += part.time;
    }
    return std::ranges::max(times, {}, [](const auto& each) { return each.second; }).first;
}

QStringList BlockContents::labels() const {
    constexpr double most = 0.75;
    const std::size_t groups = m_parts.size();
    const QString largest = nameAt(0);
    const QString all = countOf(m_count, nounOf(m_parts[0].example));
    if (groups == 1 && m_isExact) {
        return {grouped(m_count) + " × " + largest, largest};
    }
    QStringList texts;
    if (m_isExact && groups == 2) {
        texts << largest + " and " + nameAt(1) << largest + " +1";
    } else if (m_isExact) {
        texts << QString("%1, %2 and %3 more").arg(largest, nameAt(1), grouped(groups - 2))
              << QString("%1 and %2 more").arg(largest, grouped(groups - 1)) << largest + " +" + grouped(groups - 1);
    } else if (groups == 1 || shareOf(0) >= most) {
        texts << "mostly " + largest;
    } else if (groups == 2 || shareOf(0) + shareOf(1) >= most) {
        texts << QString("mostly %1 and %2").arg(largest, nameAt(1)) << largest + " and more";
    } else {
        texts << QString("%1, %2 and more").arg(largest, nameAt(1)) << largest + " and more";
    }
    texts.prepend(all + ": " + texts.front());
    return texts;
}

QStringList BlockContents::lines() const {
    constexpr std::size_t maxLines = 6;
    QStringList texts;
    for (std::size_t part = 0; part < std::min(m_parts.size(), maxLines); ++part) {
        texts << (m_isExact
                      ? QString("%1 × %2 · %3").arg(grouped(m_parts[part].count), nameAt(part), qt(m_parts[part].time))
                      : nameAt(part) + QString(" · about %1% of their time").arg(qRound(100 * shareOf(part))));
    }
    if (m_parts.size() > maxLines) {
        texts << (m_isExact ? "and " + grouped(m_parts.size() - maxLines) + " more" : QString("and more"));
    }
    return texts;
}

} // namespace heddle::ui
