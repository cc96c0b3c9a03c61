#pragma once

#include "ui/timeline/Timeline.h"

#include <QStringList>

namespace heddle::ui {

/// What some neighbouring entries of a row are, by the groups of a Colouring.
class BlockContents {
public:
    /// It reads no more than `limit` of the `count` entries from the place `first`, and estimates the rest.
    BlockContents(const Colouring& colouring, const Row& row, std::size_t first, std::size_t count, std::size_t limit);

    /// That which the most time has.
    SpanLook look() const;
    /// Ever shorter: "12 × gemm" and "gemm"; or "40 spans: gemm, softmax and 3 more" down to "gemm +4".
    QStringList labels() const;
    /// One for each of the largest groups, with its time.
    QStringList lines() const;

private:
    struct Part {
        std::size_t group = 0;
        Entry example;
        /// Of those that were read.
        std::size_t count = 0;
        Nanoseconds time{};
    };

    QString nameAt(std::size_t part) const { return m_colouring.groupName(m_parts[part].group); }
    double shareOf(std::size_t part) const;

    const Colouring& m_colouring;
    std::size_t m_count;
    bool m_isExact;
    /// With the most time first.
    std::vector<Part> m_parts;
    Nanoseconds m_time{};
};

} // namespace heddle::ui
