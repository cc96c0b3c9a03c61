#include "ui/canvas/Wording.h"

#include "engine/model/Extent.h"
#include "engine/rules/Arguments.h"
#include "ui/canvas/Captured.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

namespace heddle::ui {
namespace {

/// Without its namespace, and without template arguments that would crowd out the launch's size.
QString shortFunctionName(const FunctionName& function) {
    constexpr qsizetype longest = 18;
    const QString whole = qt(function);
    const QString name = whole.section('<', 0, 0);
    const QString bare = name.section("::", -1);
    const QString instance = bare + whole.mid(name.size());
    return instance.size() <= longest ? instance : bare;
}

/// Joins the parts that are known.
QString dotted(QStringList parts) {
    parts.removeAll(QString());
    return parts.join(" · ");
}

/// A trace may know less of a node than a document does, such as a kernel's grid or the buffer of an address. What it
/// does not know is left out.
struct Summariser {
    const Node& node;
    const Document& document;
    /// These two are null for a node that is not from a trace.
    const WorkName* name = nullptr;
    const NodeDetails* details = nullptr;
    /// How many nodes a call was captured as, once it has run.
    std::size_t captured = 0;

    QString operator()(const Kernel& kernel) const {
        if (kernel.function.text.empty() && details == nullptr) {
            return "no function chosen";
        }
        // A library's family name, such as elementwise_kernel, fills the line. The title may already say it.
        if (name != nullptr && !name->brief.starts_with(name->family) && !name->family.starts_with(name->brief)) {
            return qt(name->family);
        }
        if (details != nullptr && !details->launchSize) {
            return "kernel";
        }
        const QString size = QString("%1 × %2").arg(kernel.grid.volume()).arg(kernel.block.volume());
        const QString function = shortFunctionName(kernel.function);
        if (const QString offsets = offsetArguments(kernel); !offsets.isEmpty()) {
            return dotted({function == qt(node.name) ? QString() : function, offsets, size});
        }
        return name != nullptr || function == qt(node.name) ? size + " threads" : dotted({function, size});
    }
    QString operator()(const Call& call) const {
        if (call.function.text.empty()) {
            return "no function chosen";
        }
        return dotted({shortFunctionName(call.function) + "()",
                       captured > 0 ? qt(counted(captured, "node")) : QString(), offsetArguments(call)});
    }
    QString operator()(const Memcpy& copy) const {
        const QString from = operand(copy.from, copy.formulas, "from");
        const QString to = operand(copy.to, copy.formulas, "to");
        const auto extents = extentsOf(copy, document);
        return dotted({from.isEmpty() && to.isEmpty() ? QString() : (from + " → " + to).trimmed(),
                       extents ? qt(extents->from.size()) : recordedSize()});
    }
    QString operator()(const Memset& set) const {
        const auto extent = extentOf(set, document);
        return dotted({set.target.buffer.text.empty()
                           ? QString()
                           : operand(set.target, set.formulas, "buffer") + " = " + qt(toText(set.value)),
                       extent ? qt(extent->size()) : recordedSize()});
    }
    QString operator()(const Host& host) const {
        const QString buffer = host.buffer ? qt(*host.buffer) : "no buffer";
        switch (host.action) {
        case HostAction::Sleep:
            return "sleeps " + qt(toText(host.value)) + " µs";
        case HostAction::Add:
            return "adds " + qt(toText(host.value)) + " to " + buffer;
        case HostAction::Print:
            return "prints " + buffer;
        case HostAction::Nothing:
            break;
        }
        return "host function";
    }
    QString operator()(const Empty& /*empty*/) const { return "only orders nodes"; }
    QString operator()(const EventRecord& record) const { return "records " + eventText(record.event); }
    QString operator()(const EventWait& wait) const { return "waits for " + eventText(wait.event); }
    QString operator()(const Alloc& alloc) const { return "allocates " + sized(alloc.buffer); }
    QString operator()(const Free& free) const { return "frees " + sized(free.buffer); }
    QString operator()(const Child& /*child*/) const { return "child graph"; }
    QString operator()(const Conditional& conditional) const {
        constexpr std::array names{"if", "if / else", "while", "switch"};
        QString text = names.at(static_cast<std::size_t>(conditional.type));
        if (conditional.type == ConditionType::Switch) {
            text += " · " + qt(counted(conditional.cases, "case"));
        }
        if (conditional.initial) {
            return text + QString(" · starts at %1").arg(*conditional.initial);
        }
        return details == nullptr ? text + " · set by a kernel" : text;
    }
    QString operator()(const Other& other) const { return qt(other.description); }

    /// "x", "x+256" or "x+i*N". The key is that of the field, as in NumberSlot.
    QString operand(const BufferRef& place, const Formulas& formulas, const std::string& key) const {
        if (const auto formula = formulas.find(key + "/offset"); formula != formulas.end()) {
            return qt(place.buffer) + '+' + qt(formula->second.text).remove(' ');
        }
        return qt(place.buffer) + (place.offset > 0 && details == nullptr ? '+' + QString::number(place.offset) : "");
    }
    QString offsetArguments(const Kernel& kernel) const {
        QStringList texts;
        for (const ArgumentPlace& place : placesIn(kernel)) {
            if (const auto* pointer = std::get_if<BufferArgument>(place.in(kernel))) {
                const QString text = operand(pointer->start, kernel.formulas, place.key());
                texts << (text != qt(pointer->start.buffer) ? QStringList(text) : QStringList());
            }
        }
        texts.removeDuplicates();
        return texts.join(", ");
    }
    static QString eventText(const EventName& event) { return event.text.empty() ? "an event" : qt(event); }
    QString recordedSize() const { return details != nullptr && details->size ? qt(*details->size) : QString(); }
    QString sized(const BufferName& buffer) const {
        const Buffer* known = document.find(buffer);
        return dotted(
            {buffer.text.empty() ? "memory" : qt(buffer), known != nullptr ? qt(known->size()) : recordedSize()});
    }
};

} // namespace

QString cardTitle(const Node& node, const Session& session) {
    const auto index = session.document.topology().indexOf(node.id);
    if (QString code = index ? codeTitle(session, *index) : QString(); !code.isEmpty()) {
        return code;
    }
    if (const WorkName* name = index ? workNameOf(session, *index) : nullptr) {
        return qt(name->brief);
    }
    // The names of a trace's nodes are only ids.
    return session.document.isReadOnly() ? kindLabel(node.kind()) : qt(node.name);
}

QString cardSummary(const Node& node, const Session& session) {
    Summariser summariser{node, session.document.get()};
    summariser.captured = capturedBy(session, node).size();
    const ObservedGraph* observed = describedGraphOf(session).graph;
    if (const auto index = observed != nullptr ? observed->topology.indexOf(node.id) : std::nullopt) {
        summariser.name = workNameOf(session, *index);
        summariser.details = &observed->nodes[*index];
        if (const QString code = codeTitle(session, *index); !code.isEmpty()) {
            return summariser.name != nullptr ? qt(summariser.name->brief)
                                              : dotted({kindLabel(node.kind()), summariser.recordedSize()});
        }
    }
    return std::visit(summariser, node.operation);
}

QString cardSummary(const Node& node, const Document& document) {
    return std::visit(Summariser{node, document}, node.operation);
}

QString bodyLabel(const Operation& operation, std::uint32_t body) {
    const auto* conditional = std::get_if<Conditional>(&operation);
    if (conditional == nullptr) {
        return "body";
    }
    if (conditional->type == ConditionType::Switch) {
        return QString("case %1").arg(body);
    }
    if (conditional->type == ConditionType::While) {
        return "loop body";
    }
    return body == 0 ? "then" : "else";
}

QString edgeFormLabel(EdgeType type) {
    constexpr std::array labels{"Default", "Programmatic", "Programmatic, from launch", "Launch order"};
    return labels.at(static_cast<std::size_t>(type));
}

QString edgeFormHelp(EdgeType type) {
    constexpr std::array help{
        "The target starts when the source has ended.",
        "Programmatic dependent launch (PDL): the target may start at the source's trigger. Its wait returns when the "
        "source has ended.",
        "The target may start once every block of the source has started. Its wait returns when the source has ended.",
        "The target may start once every block of the source has started. Nothing orders their memory."};
    return help.at(static_cast<std::size_t>(type));
}

} // namespace heddle::ui
