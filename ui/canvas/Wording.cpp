#include "ui/canvas/Wording.h"

#include "engine/model/Extent.h"
#include "engine/trace/Trace.h"
#include "ui/model/Session.h"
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

class Summariser {
public:
    Summariser(const Node& node, const Document& document) : m_node(node), m_document(document) {}

    QString operator()(const Kernel& kernel) const {
        if (kernel.function.text.empty()) {
            return "no function chosen";
        }
        const QString size = QString("%1 × %2").arg(kernel.grid.volume()).arg(kernel.block.volume());
        const QString function = shortFunctionName(kernel.function);
        return function == qt(m_node.name) ? size + " threads" : function + " · " + size;
    }
    QString operator()(const Memcpy& copy) const {
        const auto extents = extentsOf(copy, m_document);
        return qt(copy.from.buffer) + " → " + qt(copy.to.buffer) + (extents ? " · " + qt(extents->from.size()) : "");
    }
    QString operator()(const Memset& set) const {
        const auto extent = extentOf(set, m_document);
        return qt(set.target.buffer) + " = " + qt(toText(set.value)) + (extent ? " · " + qt(extent->size()) : "");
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
    QString operator()(const EventRecord& record) const { return "records " + qt(record.event); }
    QString operator()(const EventWait& wait) const { return "waits for " + qt(wait.event); }
    QString operator()(const Alloc& alloc) const { return "allocates " + sized(alloc.buffer); }
    QString operator()(const Free& free) const { return "frees " + sized(free.buffer); }
    QString operator()(const Child& /*child*/) const { return "child graph"; }
    QString operator()(const Conditional& conditional) const {
        constexpr std::array names{"if", "if / else", "while", "switch"};
        QString text = names.at(static_cast<std::size_t>(conditional.type));
        if (conditional.type == ConditionType::Switch) {
            text += " · " + qt(counted(conditional.cases, "case"));
        }
        return text +
               (conditional.initial ? QString(" · starts at %1").arg(*conditional.initial) : " · set by a kernel");
    }
    QString operator()(const Other& other) const { return qt(other.description); }

private:
    QString sized(const BufferName& name) const {
        const Buffer* buffer = m_document.find(name);
        return qt(name) + (buffer != nullptr ? " · " + qt(buffer->size()) : "");
    }

    const Node& m_node;
    const Document& m_document;
};

const NodeDetails* observedDetailsOf(const Node& node, const Session& session) {
    const ObservedGraph* observed = observedGraphOf(session);
    const auto index = observed != nullptr ? observed->topology.indexOf(node.id) : std::nullopt;
    return index ? &observed->nodes[*index] : nullptr;
}

} // namespace

QString cardTitle(const Node& node, const Session& session) {
    const NodeDetails* details = observedDetailsOf(node, session);
    if (details == nullptr) {
        return qt(node.name);
    }
    return details->name ? qt((*session.document.observed())[details->name].brief) : kindLabel(node.kind());
}

QString cardSummary(const Node& node, const Session& session) {
    const NodeDetails* details = observedDetailsOf(node, session);
    const auto* alloc = node.as<Alloc>();
    const auto* free = node.as<Free>();
    const bool namesBuffer =
        (alloc != nullptr && !alloc->buffer.text.empty()) || (free != nullptr && !free->buffer.text.empty());
    if (details == nullptr || namesBuffer || node.kind() == Kind::Child || node.kind() == Kind::Empty ||
        node.kind() == Kind::Other) {
        return cardSummary(node, session.document.get());
    }
    if (node.kind() == Kind::Conditional) {
        return cardSummary(node, session.document.get()).section(" · ", 0, -2);
    }
    const auto* kernel = node.as<Kernel>();
    if (kernel == nullptr) {
        return details->size ? qt(*details->size) : QString();
    }
    const WorkName* name = details->name ? &(*session.document.observed())[details->name] : nullptr;
    if (name != nullptr && !name->brief.starts_with(name->family) && !name->family.starts_with(name->brief)) {
        return qt(name->family);
    }
    return details->launchSize ? QString("%1 × %2 threads").arg(kernel->grid.volume()).arg(kernel->block.volume())
                               : "kernel";
}

QString cardSummary(const Node& node, const Document& document) {
    return std::visit(Summariser(node, document), node.operation);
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
