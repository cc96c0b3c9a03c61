#include "ui/canvas/NodeCommands.h"

#include "engine/layout/folding/RepeatEdit.h"
#include "engine/model/Replacement.h"
#include "ui/canvas/Originals.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace heddle::ui {

namespace {

std::vector<Number> numbersOf(const QString& text) {
    static const QRegularExpression separator("[,×\\s]+");
    std::vector<Number> numbers;
    for (const QString& word : text.split(separator, Qt::SkipEmptyParts)) {
        const auto number = parseNumber(utf8(word));
        numbers.push_back(number ? *number : throw Error(fmt::format("\"{}\" is no number.", utf8(word))));
    }
    return numbers;
}

Dim3 sizeFrom(const QString& text) {
    const std::vector<Number> numbers = numbersOf(text);
    std::array<std::uint64_t, 3> axes{1, 1, 1};
    for (std::size_t axis = 0; axis < std::min(numbers.size(), axes.size()); ++axis) {
        axes.at(axis) = encodeElement(numbers[axis], ElementType::U32).value_or(0);
    }
    if (numbers.empty() || numbers.size() > axes.size() || std::ranges::count(axes, 0) > 0) {
        throw Error("A grid and a block each take one to three whole numbers from 1.");
    }
    return {axes[0], axes[1], axes[2]};
}

/// Shows what the first launch would be given, so that a wrong order of parameters is seen before it is made.
class ReplaceDialog : public QDialog {
public:
    ReplaceDialog(Session& session, const std::vector<FunctionName>& kernels, QWidget* parent)
        : QDialog(parent), m_session(session) {
        identify(this, "replaceDialog", tr("Replace with a kernel"));
        setWindowTitle(accessibleName());
        setAttribute(Qt::WA_DeleteOnClose);
        std::ranges::for_each(kernels, [this](const FunctionName& name) { m_function->addItem(qt(name)); });
        m_function->setCurrentIndex(m_function->count() - 1);
        m_numbers->setPlaceholderText(tr("For the parameters that are no pointers"));
        m_preview->setObjectName("replace.preview");
        auto* fields = new QFormLayout;
        fields->setHorizontalSpacing(spacing::margin);
        fields->setVerticalSpacing(spacing::normal);
        for (QWidget* field : std::initializer_list<QWidget*>{m_function, m_grid, m_block, m_numbers}) {
            fields->addRow(makeLabel(field->accessibleName(), TextStyle::Body, Role::Dim), field);
        }
        m_replace->setDefault(true);
        columnLayout(
            this, {20, spacing::margin, 20, spacing::margin}, 12,
            {makeLabel(tr("Replace %1").arg(countOf(m_nodes.size(), "node")), TextStyle::Title),
             makeWrappedLabel(tr("Each connected group becomes one launch. Its const pointers take the tensors that "
                                 "the group reads, and its other pointers those that it leaves.")),
             fields, m_preview, Spring{1},
             rowLayout(nullptr, {}, spacing::normal,
                       {Spring{1}, makeButton(tr("Cancel"), "replace.cancel", Role::Plain, [this] { reject(); }),
                        m_replace})});
        setMinimumSize(forText(560), forText(340));
        connect(m_function, &QComboBox::currentIndexChanged, this, &ReplaceDialog::preview);
        for (const QLineEdit* field : {m_grid, m_block, m_numbers}) {
            connect(field, &QLineEdit::textChanged, this, &ReplaceDialog::preview);
        }
        preview();
    }

private:
    std::set<NodeId> replaceIn(const Document& document, Graph& graph) const {
        return replaceWithKernel(document, graph, m_nodes,
                                 {FunctionName(utf8(m_function->currentText())), sizeFrom(m_grid->text()),
                                  sizeFrom(m_block->text()), numbersOf(m_numbers->text())});
    }

    void preview() try {
        const Document& document = m_session.document.get();
        Graph graph = m_session.document.graph();
        const std::set<NodeId> launches = replaceIn(document, graph);
        const Kernel& first = *graph.find(*launches.begin())->as<Kernel>();
        QStringList arguments;
        for (const BoundArgument& bound : bindArguments(first, *document.currentFacts()->find(first.function))) {
            const auto* pointer = std::get_if<BufferArgument>(bound.value);
            arguments << qt(bound.parameter->name) + " = " +
                             (pointer != nullptr ? qt(pointer->start.buffer)
                                                 : qt(toText(std::get<Number>(*bound.value))));
        }
        showPreview(tr("%1. The first has %2.")
                        .arg(countOf(launches.size(), "launch"),
                             arguments.isEmpty() ? tr("no arguments") : arguments.join(", ")),
                    true);
    } catch (const Error& error) {
        showPreview(qt(error.what()), false);
    }

    void showPreview(const QString& text, bool canReplace) {
        m_preview->setText(text);
        setRole(m_preview, canReplace ? Role::Plain : Role::Warning);
        m_replace->setEnabled(canReplace);
    }

    void replace() {
        std::set<NodeId> launches;
        if (m_session.document.edit(tr("Replace with a kernel"),
                                    [&](Document& document, Graph& graph) { launches = replaceIn(document, graph); })) {
            m_session.selection.reveal({.nodes = launches});
        }
        accept();
    }

    Session& m_session;
    std::set<NodeId> m_nodes = m_session.selection.get().nodes;
    QComboBox* m_function = identify(new QComboBox, "replace.function", tr("Kernel"));
    QLineEdit* m_grid = identify(new QLineEdit("1"), "replace.grid", tr("Grid"));
    QLineEdit* m_block = identify(new QLineEdit("256"), "replace.block", tr("Block"));
    QLineEdit* m_numbers = identify(new QLineEdit, "replace.numbers", tr("Numbers"));
    QLabel* m_preview = makeWrappedLabel();
    QPushButton* m_replace = makeButton(tr("Replace"), "replace.accept", Role::Primary, [this] { replace(); });
};

} // namespace

bool areAllDisabled(const Session& session) {
    const std::set<NodeId>& nodes = session.selection.get().nodes;
    const auto isDisabled = [&](NodeId id) { return session.document.topology().find(id)->isDisabled; };
    return std::ranges::any_of(nodes, isDisabled) && std::ranges::all_of(nodes, [&](NodeId id) {
               return isDisabled(id) || whyNotDisable(*session.document.topology().find(id));
           });
}

void toggleDisabled(Session& session) {
    const bool disables = !areAllDisabled(session);
    const std::set<NodeId> selected = selectedOriginals(session);
    session.document.edit(disables ? "Disable" : "Enable", [&](Document& /*document*/, Graph& graph) {
        std::optional<std::string> refusal;
        bool hasChanged = false;
        for (Shared<Node>& node : graph.nodes) {
            if (!selected.contains(node->id)) {
                continue;
            }
            if (const auto why = whyNotDisable(*node); why && disables) {
                refusal = why;
            } else {
                node.edit().isDisabled = disables;
                hasChanged = true;
            }
        }
        if (!hasChanged && refusal) {
            throw Error(*refusal);
        }
    });
}

void askReplacement(Session& session, QWidget* parent) {
    const SourceFacts* facts = session.document.get().currentFacts();
    std::vector<FunctionName> kernels;
    for (const KernelFacts& kernel : facts != nullptr ? std::span(facts->kernels) : std::span<const KernelFacts>()) {
        if (!isSaved(kernel.name) && !kernel.isCall) {
            kernels.push_back(kernel.name);
        }
    }
    if (kernels.empty()) {
        emit session.messages.problem(QWidget::tr("Type the kernel in Source first. It must compile."));
        emit session.messages.panelRequested("source");
    } else {
        (new ReplaceDialog(session, kernels, parent))->open();
    }
}

void applyLastEditToRepeats(Session& session) {
    session.document.edit("Apply to every repeat",
                          [before = *session.document.graphBeforeLastEdit()](Document& /*document*/, Graph& graph) {
                              if (applyToRepeats(before, graph) == 0) {
                                  throw Error("No other repeat has the nodes that the last edit changed.");
                              }
                          });
}

} // namespace heddle::ui
