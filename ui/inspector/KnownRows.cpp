#include "ui/inspector/Page.h"

#include "engine/analysis/FieldText.h"
#include "ui/inspector/FieldEditors.h"
#include "ui/model/Observed.h"
#include "ui/widgets/LongNames.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QRegularExpression>

#include <bit>
#include <cstring>
#include <ranges>

namespace heddle::ui {
namespace {

/// A node of a program's graph, with all that its trace says of it.
struct KnownNode {
    const ObservedGraph& graph;
    NodeIndex index = 0;
    const Node& node = graph.topology.node(index);
    const NodeDetails& details = graph.nodes[index];
};

KnownNode knownNode(const Session& session, NodeId id) {
    return {*observedGraphOf(session), *session.document.topology().indexOf(id)};
}

/// Empty for a value that has no row of its own.
template <class T>
QString figureText(const T& value) {
    if constexpr (requires { value.has_value(); }) {
        return value ? figureText(*value) : QString();
    } else if constexpr (std::is_same_v<T, Dim3>) {
        return withoutUnitAxes(QString("%1 × %2 × %3").arg(grouped(value.x), grouped(value.y), grouped(value.z)));
    } else if constexpr (std::is_same_v<T, Bytes>) {
        return qt(value);
    } else if constexpr (Spelled<T>) {
        return spellingLabel(spell(value));
    } else if constexpr (std::is_same_v<T, std::vector<Argument>> || std::is_same_v<T, FunctionName>) {
        return {};
    } else {
        return qt(fieldText(value));
    }
}

/// A source leaves the fields that it does not know at their defaults. For these keys the default can be real.
bool knowsDefault(const KnownNode& known, std::string_view key) {
    const bool isFromSpans = known.graph.edges == EdgeKnowledge::None;
    if (key == "grid" || key == "block" || key == "shared") {
        return known.details.launchSize && (key != "shared" || !isFromSpans);
    }
    return key == "type" || key == "cases" || (key == "value" && known.node.kind() == Kind::Memset && !isFromSpans);
}

void addOperand(Figures& figures, const QString& label, const Operand& operand) {
    constexpr std::array residences{"", "device", "pinned", "pageable", "managed"};
    QStringList parts{residences.at(static_cast<std::size_t>(operand.residence)),
                      operand.address ? QString("0x%1").arg(*operand.address, 0, 16) : QString()};
    parts.removeAll(QString());
    if (!parts.isEmpty()) {
        figures.push_back({label, parts.join(' '), Form::tr("The kind of memory, and the address.")});
    }
}

/// The rows that a design has editors for, and then the size and the addresses behind them.
Figures fieldFigures(const KnownNode& known) {
    const NodeDetails& details = known.details;
    Figures figures;
    std::visit(
        [&]<class Owner>(const Owner& owner) {
            forEachField<Owner>([&](const auto& field) {
                const FieldInfo& info = field.info;
                const bool isKnown = owner.*field.member != Owner{}.*field.member || knowsDefault(known, info.key);
                const QString text = figureText(owner.*field.member);
                // A program's buffers are of bytes, so the count of a single row only repeats the size.
                const bool isCount = info.key == "count";
                const bool repeatsSize = isCount && details.size && text == QString::number(details.size->value);
                if (isKnown && hasEffect(owner, info.key) && !text.isEmpty() && !repeatsSize) {
                    figures.push_back({isCount ? Form::tr("Bytes per row") : qt(info.label), text,
                                       qt(info.help).section(". ", 0, 0)});
                }
            });
        },
        known.node.operation);
    if (known.node.kind() == Kind::Kernel && !details.launchSize) {
        figures.push_back({Form::tr("Launch size"), Form::tr("not in this file")});
    }
    if (details.size) {
        figures.push_back({Form::tr("Size"), qt(*details.size), countOf(details.size->value, "byte")});
    }
    addOperand(figures, Form::tr("Source"), details.source);
    addOperand(figures, known.node.kind() == Kind::Memcpy ? Form::tr("Target") : Form::tr("Address"), details.target);
    return figures;
}

Figures detailFigures(const NodeDetails& details) {
    constexpr qsizetype longestValue = 400;
    Figures figures;
    // Where both are known, the occupancy has them.
    if (details.registers && !details.staticSharedMemory) {
        figures.push_back({Form::tr("Registers"), QString::number(*details.registers)});
    }
    if (details.waits) {
        figures.push_back({Form::tr("Calls the PDL wait"), yesOrNo(*details.waits)});
    }
    for (const auto& [label, value] : details.notes) {
        const QString text = qt(value);
        figures.push_back({qt(label), text.size() > longestValue ? text.left(longestValue - 1) + "…" : text, text});
    }
    return figures;
}

/// A line for each word of 8 bytes that is not 0, since any of them may be what tells two launches apart.
QStringList nonzeroWords(const std::string& bytes) {
    QStringList lines;
    for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes.data() + offset, std::min(sizeof(word), bytes.size() - offset));
        if (word != 0) {
            lines << QString("+%1  0x%2").arg(offset).arg(word, 16, 16, QChar('0'));
        }
    }
    return lines;
}

Figure structFigure(const QString& label, const std::string& bytes) {
    constexpr qsizetype maxLines = 32;
    const QStringList words = nonzeroWords(bytes);
    QStringList shown = words.mid(0, maxLines);
    if (words.size() > maxLines) {
        shown << Form::tr("%1 more in the tooltip").arg(words.size() - maxLines);
    }
    const QString help = Form::tr("Each word of 8 bytes, little-endian, after its offset. Words of 0 are left out.");
    return {label, words.isEmpty() ? Form::tr("all 0") : shown.join('\n'),
            (help + '\n' + words.mid(maxLines).join(", ")).trimmed()};
}

/// The recorder sees bytes and no types, so a small argument is read in each way that could be meant.
Figure argumentFigure(std::size_t position, const std::string& bytes) {
    const QString label = Form::tr("%1 · %2 B").arg(position + 1).arg(bytes.size());
    if (bytes.size() > sizeof(std::uint64_t)) {
        return structFigure(label, bytes);
    }
    const QString hex = QByteArray::fromStdString(bytes).toHex(' ');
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

Figures argumentFigures(const KnownNode& known) {
    constexpr std::size_t maxArguments = 64;
    constexpr std::size_t maxPointers = 8;
    if (!known.details.argumentPointers) {
        return {{Form::tr("Values"), Form::tr("not in this file"), Form::tr("Only a recording has arguments.")}};
    }
    const auto& arguments = known.node.as<Kernel>()->arguments;
    Figures figures;
    for (std::size_t position = 0; position < std::min(arguments.size(), maxArguments); ++position) {
        const auto& [bytes, pointers] = std::get<RawArgument>(arguments[position]);
        figures.push_back(argumentFigure(position, bytes));
        for (const auto& [target, byte, certainty, isReadOnly] : pointers | std::views::take(maxPointers)) {
            const QString word = bytes.size() > sizeof(std::uint64_t) ? Form::tr("byte %1 ").arg(byte) : QString();
            figures.push_back(
                {"    " + word + (certainty == Certainty::Possible ? Form::tr("may point to") : Form::tr("points to")),
                 figureText(target),
                 Form::tr("The address of byte %1 of %2.").arg(target.offset).arg(qt(target.buffer))});
        }
    }
    if (arguments.size() > maxArguments) {
        figures.push_back({Form::tr("%1 more").arg(arguments.size() - maxArguments), {}});
    }
    return figures;
}

void addWholeName(Form& form, const TextField::Read& name) {
    form.addHeading(Form::tr("Full name"));
    form.addNote("wholeName", [name] { return breakable(name()); })->setMinimumWidth(1);
    QPushButton* copy = makeButton(Form::tr("Copy the name"), "copyName", Role::Link);
    copy->setFont(fontOf(TextStyle::SmallStrong));
    copy->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(copy, &QPushButton::clicked, copy, [name] { QGuiApplication::clipboard()->setText(name()); });
    form.addWidget(copy);
}

} // namespace

void addKnownFields(Form& form, const Session& session, const ShownNode& id) {
    addFigures(form, "fields", always({}), [&session, id] {
        const KnownNode known = knownNode(session, *id);
        Figures figures = fieldFigures(known);
        const Trace& trace = *session.trace.get();
        if (known.details.name && known.graph.isNamedByCode) {
            figures.insert(figures.begin(), {Form::tr("Kernel"), qt(trace[known.details.name].brief)});
        }
        if (const Ref<std::string> name = known.details.frameworkOperator) {
            figures.insert(figures.begin(),
                           {Form::tr("Operator"),
                            qt(trace[name]).section(", ", 0, 0) + (qt(trace[name]).contains(", ") ? " …" : ""),
                            qt(trace[name])});
        }
        return figures;
    });
}

void addKnownDetails(Form& form, const Session& session, const ShownNode& id) {
    const auto known = [&session, id] { return knownNode(session, *id); };
    addFigures(form, "details", always(Form::tr("Details")), [known] { return detailFigures(known().details); });
    if (known().node.kind() == Kind::Kernel) {
        addFigures(form, "arguments", always(Form::tr("Arguments")), [known] { return argumentFigures(known()); });
        addWholeName(form, [known] { return qt(known().node.as<Kernel>()->function); });
    }
}

} // namespace heddle::ui
