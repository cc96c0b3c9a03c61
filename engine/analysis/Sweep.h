#pragma once

#include "engine/analysis/Spread.h"
#include "engine/model/Formulas.h"
#include "engine/trace/Run.h"

/// Running a graph at many values of one constant.
namespace heddle {

enum class Spacing : std::uint8_t { Linear, Geometric };

struct SweepRange {
    static constexpr std::size_t maxValues = 1000;

    Number from;
    Number to;
    Spacing spacing = Spacing::Linear;
    /// The distance between values, or their factor. Without one: about ten steps, or doubling.
    std::optional<Number> step;
};

/// "FROM:TO", "FROM:TO:STEP" or "FROM:TO:xFACTOR", where each number may be a formula. Throws Error.
SweepRange parseSweepRange(std::string_view text, const ConstantValues& constants);

/// From `from` towards `to`, up or down, and never past it. They are whole numbers if `from`, `to` and a linear step
/// are. Throws Error.
std::vector<Number> sweepValues(const SweepRange& range);

/// The document with the constant at this value. Throws Error if a formula cannot follow.
Document withConstant(Document document, const std::string& name, const Number& value);

struct SweepPoint {
    Number value;
    /// Nothing if it did not run, and then `problem` says why.
    std::optional<Spread> time;
    /// Nothing on plain streams.
    std::optional<UpdateMethod> method;
    /// For a point that ran, that its result differs from a reference. Empty if all is well.
    std::string problem;
};

SweepPoint measuredPoint(const Number& value, const Run& run);

} // namespace heddle
