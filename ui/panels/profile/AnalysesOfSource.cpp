#include "ui/model/Observed.h"
#include "ui/panels/profile/Analyses.h"
#include "ui/panels/profile/ProgramLanes.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

QString sourceTitle(TraceSource source) {
    constexpr std::array titles{"Recording", "Dump", "Trace", "Dump and trace"};
    return titles.at(static_cast<std::size_t>(source));
}

QString devicesTitle(const Trace& trace) {
    QStringList names;
    for (const ObservedProcess& process : trace.processes) {
        for (const DeviceInfo& device : process.devices) {
            names << qt(device.name);
        }
    }
    names.removeAll(QString());
    names.removeDuplicates();
    return names.join(", ");
}

Table sourceTable(const AnalysisSubject& subject) {
    const Trace& trace = *subject.trace;
    const SpanTotals spans = spanTotalsOf(trace);
    const QString devices = devicesTitle(trace);
    Table table{sourceTitle(trace.source) + (devices.isEmpty() ? QString() : " · " + devices),
                {{{}, {}, 130}, {QObject::tr("About this file")}}};
    const auto add = [&](const QString& topic, const QString& text) { table.rows.push_back({{{topic}, {text}}}); };
    for (const std::string& warning : trace.warnings) {
        add(QObject::tr("Warning"), qt(warning));
    }
    if (!trace.ambiguous.empty()) {
        add(QObject::tr("Ambiguous"),
            QObject::tr("%1 were joined to the dump by order alone, where another node would have fitted as well.")
                .arg(countOf(trace.ambiguous.size(), "span")));
    }
    for (const std::string& limit : trace.limits) {
        add(QObject::tr("Cannot tell"), qt(limit));
    }
    if (!trace.spans.empty()) {
        add(QObject::tr("GPU records"),
            QObject::tr("%1 matched to a node, %2 not matched, %3 outside graphs. The GPU was busy for %4.")
                .arg(grouped(spans.matched), grouped(spans.unmatched), grouped(spans.outsideGraphs), qt(spans.busy)));
    }
    for (std::uint32_t index = 0; index < trace.processes.size(); ++index) {
        if (!trace.processes[index].command.empty()) {
            add(processTitle(trace, {index}), qt(trace.processes[index].command));
        }
    }
    return table;
}

} // namespace heddle::ui
