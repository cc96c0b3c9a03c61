#include "engine/analysis/report/ReportTable.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace heddle {
namespace {

const WorkName* observedNameOf(const Run& run, NodeIndex node) {
    const Ref<WorkName> name = (*run.trace)[run.graph].detailsOf(node).name;
    return name ? &(*run.trace)[name] : nullptr;
}

bool precedes(const Cell& a, const Cell& b) {
    if (a.number() || b.number()) {
        return a.number() < b.number();
    }
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::lexicographical_compare(a.text(), b.text(), {}, lower, lower);
}

} // namespace

std::optional<double> Cell::number() const {
    using Result = std::optional<double>;
    return std::visit(Overloaded{[](Nanoseconds time) -> Result { return time.count(); },
                                 [](TimeChange change) -> Result { return change.time.count(); },
                                 [](Bytes size) -> Result { return size.value; },
                                 [](std::uint64_t count) -> Result { return count; },
                                 [](Fraction fraction) -> Result { return fraction.value; },
                                 [](Identifier id) -> Result { return id.value; },
                                 [](const auto&) -> Result { return std::nullopt; }},
                      value);
}

std::string Cell::text() const {
    return std::visit(
        Overloaded{
            [](std::monostate) { return std::string("–"); }, [](Nanoseconds time) { return formatTime(time); },
            [](TimeChange change) { return (change.time.count() > 0 ? "+" : "") + formatTime(change.time); },
            [](Bytes size) { return formatBytes(size); }, [](std::uint64_t count) { return std::to_string(count); },
            [](Fraction fraction) { return fmt::format("{:.1f}%", 100 * fraction.value); },
            [](Identifier id) { return std::to_string(id.value); },
            [](bool isSo) { return std::string(isSo ? "yes" : "no"); }, [](const std::string& text) { return text; },
            [](const std::vector<std::string>& names) { return fmt::format("{}", fmt::join(names, ", ")); }},
        value);
}

void ReportTable::add(std::initializer_list<Figure> figures, RowSubject subject) {
    Row row{.subject = std::move(subject)};
    row.cells.reserve(figures.size());
    for (const Figure& figure : figures) {
        if (rows.empty()) {
            columns.push_back({std::string(figure.title), std::string(figure.key), std::string(figure.help)});
        }
        row.cells.push_back(figure.cell);
    }
    rows.push_back(std::move(row));
}

std::vector<std::size_t> ReportTable::shownColumns() const {
    std::vector<std::size_t> shown;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (!columns[column].title.empty() &&
            std::ranges::any_of(rows, [&](const Row& row) { return row.cells[column].isKnown(); })) {
            shown.push_back(column);
        }
    }
    return shown;
}

bool ReportTable::isNumeric(std::size_t column) const {
    const auto known = std::ranges::find_if(rows, [&](const Row& row) { return row.cells[column].isKnown(); });
    return known != rows.end() && known->cells[column].number();
}

void ReportTable::sortBy(std::size_t column, bool descending) {
    std::ranges::stable_sort(rows, [&](const Row& a, const Row& b) {
        return descending ? precedes(b.cells[column], a.cells[column]) : precedes(a.cells[column], b.cells[column]);
    });
}

std::string workOf(const Run& run, NodeIndex node) {
    if (const WorkName* name = observedNameOf(run, node)) {
        return name->brief;
    }
    const Node& shown = run.topology.node(node);
    return shown.as<Kernel>() ? shown.as<Kernel>()->function.text : std::string(spell(shown.kind()));
}

std::vector<NodeIndex> nodesDoing(const Run& run, const std::string& work) {
    std::vector<NodeIndex> nodes;
    for (NodeIndex node = 0; node < run.topology.size(); ++node) {
        const WorkName* name = observedNameOf(run, node);
        if (workOf(run, node) == work ||
            (!work.empty() && codeNameOf(*run.trace, (*run.trace)[run.graph], node) == work) ||
            (name != nullptr && name->family == work)) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

std::string nodeLabel(const Run& run, NodeIndex node) {
    const WorkName* name = observedNameOf(run, node);
    return (name != nullptr ? name->brief + " · " : "") + run.topology.node(node).name.text;
}

} // namespace heddle
