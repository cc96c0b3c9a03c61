#pragma once

#include "engine/trace/Trace.h"

#include <QColor>
#include <QString>

#include <map>
#include <unordered_map>

namespace heddle::ui {

struct Entry;
struct Timeline;

enum class ColourBy : std::uint8_t { Kind, Kernel, Function, Line };

struct SpanLook {
    QColor colour;
    /// Whether it takes light text: it is a baseline, or only frames other things.
    bool isFaint = false;
};

/// The place of a sample among `count` things, of which `limit` are read. It is each in turn if that is enough.
/// Otherwise the samples lie evenly, and in no rhythm that a model's layers could share.
std::size_t samplePlace(std::size_t sample, std::size_t count, std::size_t limit);

/// Sorts a timeline's entries into named groups, and colours them. The groups with the most time in the whole trace get
/// strong colours, so a group has one colour in every launch and at every zoom. It is valid as long as its timeline.
class Colouring {
public:
    static constexpr std::size_t hueCount = 8;
    /// None is near amber, which means PDL, or red, which means a fault.
    static QColor hue(std::size_t index);

    struct Swatch {
        QString name;
        QColor colour;
    };

    Colouring() : Colouring(ColourBy::Kind) {}
    /// It reads a bounded sample of the spans.
    Colouring(ColourBy by, const Timeline& timeline);

    ColourBy by() const { return m_by; }
    /// By source line or function where that colours them, and otherwise by kernel or call. Amortised O(1).
    std::size_t groupOf(Entry entry) const;
    const QString& groupName(std::size_t group) const { return m_groups[group].name; }
    SpanLook lookOf(Entry entry) const;
    /// Of what the timeline shows, with the most time first. The groups without a strong colour come last, as one.
    std::vector<Swatch> legend() const;

private:
    struct Group {
        QString name;
        Kind kind = Kind::Kernel;
        /// It is of the sort that is coloured by, and not just of a kind.
        bool wantsHue = false;
        std::optional<std::size_t> hue;
    };

    explicit Colouring(ColourBy by);
    template <class MakeName>
    std::size_t groupFor(const void* origin, bool wantsHue, MakeName name) const;
    std::size_t groupOfSpan(Entry span) const;
    template <class SpanAt>
    std::vector<std::size_t> largestGroups(std::size_t count, SpanAt spanAt) const;
    void giveHues(const std::vector<std::size_t>& groups);
    bool isStrong(const Group& group) const;
    QColor colourOf(const Group& group) const;

    ColourBy m_by;
    /// The first are one for each Kind. The rest are found as they are asked for.
    mutable std::vector<Group> m_groups;
    mutable std::map<std::pair<QString, bool>, std::size_t> m_byName;
    /// By the address of what in the trace gave the name.
    mutable std::unordered_map<const void*, std::size_t> m_byOrigin;
    std::array<bool, hueCount> m_isTaken{};
    std::vector<std::size_t> m_shown;
};

} // namespace heddle::ui
