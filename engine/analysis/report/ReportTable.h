#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// A difference of two times, which is shown with its sign.
struct TimeChange {
    Nanoseconds time{};
};

/// A part of a whole, from 0 to 1.
struct Fraction {
    double value = 0;
};

/// A number that names something, such as a process, and counts nothing.
struct Identifier {
    std::uint64_t value = 0;
};

/// A typed value. It is unknown if it is made from nothing, or from an empty optional.
struct Cell {
    using Value = std::variant<std::monostate, Nanoseconds, TimeChange, Bytes, std::uint64_t, Fraction, Identifier,
                               bool, std::string, std::vector<std::string>>;

    Cell() = default;
    template <std::convertible_to<Value> T>
    Cell(T known) : value(std::move(known)) {}
    template <class T>
    Cell(const std::optional<T>& maybe) : value(maybe ? Value(*maybe) : Value()) {}
    Cell(std::string_view text) : value(std::string(text)) {}

    bool isKnown() const { return !std::holds_alternative<std::monostate>(value); }
    /// What it sorts by and is drawn by. Nothing for text, and for an unknown cell.
    std::optional<double> number() const;
    /// "120.7 µs", "+3.0 µs", "4 MiB", "66.7%", or "–" if it is unknown.
    std::string text() const;

    Value value;
};

/// One value with its names. Whatever shows it, in text, JSON or the window, takes all of them from here.
struct Figure {
    /// Empty for a figure that only JSON has.
    std::string_view title;
    /// Empty for a figure that JSON does not have. "before/id" is the key "id" of an object "before".
    std::string_view key;
    Cell cell;
    std::string_view help;
};

/// These three are in Run::topology of the run that the table is about.
struct NodeOfRun {
    NodeIndex node = 0;
};
struct NodesOfRun {
    std::vector<NodeIndex> nodes;
};
struct EdgeOfRun {
    NodeIndex from = 0;
    NodeIndex to = 0;
};

/// What a row is about, so that a view can go there. A span stands for its launch as well.
using RowSubject =
    std::variant<std::monostate, NodeOfRun, NodesOfRun, EdgeOfRun, Ref<GpuSpan>, Ref<ObservedGraph>, TimeRange>;

/// A finished analysis, which any thread may make. Text, JSON and the window each have one renderer for it.
struct ReportTable {
    /// As in Figure.
    struct Column {
        std::string title;
        std::string key;
        std::string help;
    };
    struct Row {
        std::vector<Cell> cells;
        RowSubject subject;
    };

    /// What the rows come to or, if there are none, why not.
    std::string summary;
    /// The column that matters most, which the window also draws as bars.
    std::optional<std::size_t> mainColumn;
    std::vector<Column> columns;
    std::vector<Row> rows;

    /// Every row has the same figures, and the first makes the columns.
    void add(std::initializer_list<Figure> figures, RowSubject subject = {});
    /// The columns for people to read: those with a title and a known cell.
    std::vector<std::size_t> shownColumns() const;
    /// Whether the column holds numbers, which are aligned to the right.
    bool isNumeric(std::size_t column) const;
    /// Stable. An unknown cell is less than any number.
    void sortBy(std::size_t column, bool descending);
};

/// What the node does: a kernel's short name, or another node's kind.
std::string workOf(const Run& run, NodeIndex node);
/// The nodes that do this, whose kernel is of this family, or whose code has this name.
std::vector<NodeIndex> nodesDoing(const Run& run, const std::string& work);
/// The node's name, after what it does if the name is only an id: "gemm · n3".
std::string nodeLabel(const Run& run, NodeIndex node);

} // namespace heddle
