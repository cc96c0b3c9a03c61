#include "ui/inspector/Page.h"

#include "ui/canvas/Wording.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Help.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QClipboard>
#include <QGuiApplication>

#include <bit>
#include <cstring>

namespace heddle::ui {
namespace {

const NodeDetails& observedDetails(const Session& session, NodeId id) {
    return observedGraphOf(session)->nodes[*session.document.topology().indexOf(id)];
}

QString sidesText(const Dim3& size) {
    QString text = grouped(size.x);
    text += size.y != 1 || size.z != 1 ? " × " + grouped(size.y) : QString();
    return text + (size.z != 1 ? " × " + grouped(size.z) : QString());
}

void addOperand(std::vector<Figure>& figures, const QString& label, const Operand& operand) {
    constexpr std::array residences{"", "device", "pinned", "pageable", "managed"};
    QStringList parts{residences.at(static_cast<std::size_t>(operand.residence)),
                      operand.address ? QString("0x%1").arg(*operand.address, 0, 16) : QString()};
    parts.removeAll(QString());
    if (!parts.isEmpty()) {
        figures.push_back({label, parts.join(' ')});
    }
}

void addKernelFigures(std::vector<Figure>& figures, const Kernel& kernel, const NodeDetails& details) {
    if (details.knowsLaunchSize) {
        figures.push_back({Form::tr("Grid"), sidesText(kernel.grid)});
        figures.push_back({Form::tr("Block"), sidesText(kernel.block)});
        figures.push_back({Form::tr("Shared memory"), qt(kernel.sharedMemory)});
    } else {
        figures.push_back({Form::tr("Launch size"), Form::tr("not in this file")});
    }
    if (kernel.cluster) {
        figures.push_back({Form::tr("Cluster"), sidesText(*kernel.cluster)});
    }
    if (kernel.cooperative) {
        figures.push_back({Form::tr("Cooperative"), Form::tr("yes")});
    }
    // Where both are known, the occupancy has them.
    if (details.registers && !details.staticSharedMemory) {
        figures.push_back({Form::tr("Registers"), QString::number(*details.registers)});
    }
    if (details.waits) {
        figures.push_back({Form::tr("Calls the PDL wait"), *details.waits ? Form::tr("yes") : Form::tr("no")});
    }
}

std::vector<Figure> observedFigures(const Session& session, NodeId id) {
    constexpr qsizetype longestValue = 26;
    const Node& node = *session.document.topology().find(id);
    const NodeDetails& details = observedDetails(session, id);
    std::vector<Figure> figures;
    if (const auto* kernel = node.as<Kernel>()) {
        addKernelFigures(figures, *kernel, details);
    }
    addOperand(figures, Form::tr("From"), details.source);
    addOperand(figures, node.kind() == Kind::Memcpy ? Form::tr("To") : Form::tr("At"), details.target);
    if (details.size) {
        figures.push_back({Form::tr("Size"), qt(*details.size)});
    }
    for (const auto& [label, value] : details.notes) {
        const QString text = qt(value);
        figures.push_back({qt(label), text.size() > longestValue ? text.left(longestValue - 1) + "…" : text, text});
    }
    return figures;
}

/// The recorder sees bytes and no types, so a small argument is read in each way that could be meant.
Figure argumentFigure(std::size_t position, const std::string& bytes) {
    constexpr std::size_t maxShown = 256;
    const QString label = Form::tr("%1 · %2 B").arg(position + 1).arg(bytes.size());
    const QString hex = QByteArray::fromStdString(bytes.substr(0, maxShown)).toHex(' ');
    if (bytes.size() > sizeof(std::uint64_t)) {
        return {label, hex.left(23) + " …", hex};
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    constexpr std::uint64_t largestCount = 1U << 24U;
    const QString value = bits < largestCount ? QString::number(bits) : QString("0x%1").arg(bits, 0, 16);
    if (bytes.size() == sizeof(float)) {
        const auto low = static_cast<std::uint32_t>(bits);
        return {label, value,
                Form::tr("As an int, %1. As a float, %2.")
                    .arg(static_cast<std::int32_t>(low))
                    .arg(std::bit_cast<float>(low))};
    }
    return {label, value,
            bytes.size() == sizeof(double) ? Form::tr("As a double, %1.").arg(std::bit_cast<double>(bits)) : hex};
}

std::vector<Figure> argumentFigures(const Session& session, NodeId id) {
    constexpr std::size_t maxArguments = 64;
    const auto& arguments = session.document.topology().find(id)->as<Kernel>()->arguments;
    if (!observedDetails(session, id).knowsArguments) {
        return {{Form::tr("Values"), Form::tr("not in this file"), Form::tr("Only a recording has arguments.")}};
    }
    std::vector<Figure> figures;
    for (std::size_t position = 0; position < std::min(arguments.size(), maxArguments); ++position) {
        const auto& argument = std::get<RawArgument>(arguments[position]);
        figures.push_back(argumentFigure(position, argument.bytes));
        if (argument.bytes.size() == sizeof(std::uint64_t) && !argument.pointers.empty()) {
            const BufferRef& target = argument.pointers.front().target;
            figures.back().help = Form::tr("The address of byte %1 of %2.").arg(target.offset).arg(qt(target.buffer));
        }
    }
    if (arguments.size() > maxArguments) {
        figures.push_back({Form::tr("%1 more").arg(arguments.size() - maxArguments), {}});
    }
    return figures;
}

void addWholeName(Form& form, const std::string& name) {
    constexpr int longestWord = 30;
    form.addHeading(Form::tr("Full name"));
    QString text;
    // A template's name has few spaces, and a label breaks lines nowhere else.
    int unbroken = 0;
    for (const QChar letter : qt(name)) {
        text += letter;
        if (!letter.isLetterOrNumber() || ++unbroken == longestWord) {
            text += QChar(0x200b);
            unbroken = 0;
        }
    }
    QLabel* label = makeLabel(text, TextStyle::Small, Role::Dim);
    identify(label, "wholeName", qt(name));
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    form.addWidget(label);
    QPushButton* copy = makeButton(Form::tr("Copy the name"), "copyName", Role::Link);
    copy->setFont(fontOf(TextStyle::SmallStrong));
    copy->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(copy, &QPushButton::clicked, copy, [name] { QGuiApplication::clipboard()->setText(qt(name)); });
    form.addWidget(copy);
}

bool isAmbiguous(const Trace& trace, Ref<ObservedGraph> graph, NodeIndex node) {
    return std::ranges::any_of(trace.ambiguous, [&](Ref<GpuSpan> span) {
        return trace[span].node.index == node && trace[trace[span].launch].graph == graph;
    });
}

} // namespace

void addObservedNodeRows(Form& form, Session& session, NodeId id) {
    const NodeIndex index = *session.document.topology().indexOf(id);
    const Node& node = session.document.topology().node(index);
    QString title = cardTitle(node, session);
    addTitle(form, kindIcon(node.kind()), qt(node.name), [title] { return title; });
    if (isAmbiguous(*session.document.observed(), shownGraphOf(session), index)) {
        form.addNote("ambiguous", [] {
            return Form::tr("These times are ambiguous: another node of the dump would fit the same spans.");
        });
    }
    const ShownNode shown = std::make_shared<NodeId>(id);
    if (bodyCount(node.operation) > 0) {
        addBodyRow(form, session, shown);
    }
    addFindings(form, session, [id](const Finding& finding) { return std::ranges::count(finding.nodes, id) > 0; });
    addMeasuredNode(form, session, shown);
    addWhatIfFaster(form, session, shown);
    addFigures(
        form, "observed", [kind = node.kind()] { return kindLabel(kind); },
        [&session, id] { return observedFigures(session, id); });
    if (node.kind() == Kind::Kernel) {
        addOccupancy(form, session, nullptr, shown);
        addFigures(
            form, "arguments", [] { return Form::tr("Arguments"); },
            [&session, id] { return argumentFigures(session, id); });
        const WorkName* name = workNameOf(session, index);
        addWholeName(form, name != nullptr ? name->whole : node.as<Kernel>()->function.text);
    }
    form.addNote("kindNote", [kind = node.kind()] { return kindHelp(kind); });
}

void addObservedEdgeRows(Form& form, Session& session, EdgeEnds ends) {
    const Topology& topology = session.document.topology();
    QString title =
        nodeTitle(session, *topology.indexOf(ends.from)) + " → " + nodeTitle(session, *topology.indexOf(ends.to));
    addTitle(form, themedIcon("dot"), Form::tr("edge"), [title] { return title; });
    const EdgeType type = session.document.graph().find(ends)->type;
    form.addNote("edgeHelp", [type, isTyped = observedGraphOf(session)->edges == EdgeKnowledge::EndsAndTypes] {
        return isTyped ? edgeFormLabel(type) + ": " + edgeFormHelp(type)
                       : Form::tr("A dump does not say whether an edge is a default or a programmatic (PDL) edge.");
    });
    addFindings(form, session, [ends](const Finding& finding) { return finding.edge == ends; });
    addMeasuredEdge(form, session, ends);
    addWhatIfGone(form, session, ends);
}

} // namespace heddle::ui
