#include "ui/panels/memory/LifetimesPanel.h"

#include "engine/analysis/WhyAlive.h"
#include "ui/panels/memory/BenchPanel.h"
#include "ui/panels/memory/OwnerChart.h"
#include "ui/panels/memory/Prose.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Text.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QMenu>

#include <ranges>

namespace heddle::ui {
namespace {

QString paragraphsOf(const Answer& answer) {
    QString html = Prose::title(qt(answer.verdict));
    for (const std::string& reason : answer.reasons) {
        html += Prose::body(qt(reason));
    }
    return html;
}

class LifetimesPanel : public BenchPanel {
public:
    LifetimesPanel(Session& session, Runner& runner, StepAxis& axis)
        : BenchPanel(session, runner), m_chart(new OwnerChart(session, runner, axis)) {
        identify(this, "lifetimesPanel", tr("Lifetimes"));
        m_find->setPlaceholderText(tr("Node or buffer"));
        m_find->setClearButtonEnabled(true);
        auto* finding = rowLayout(nullptr, {spacing::margin, 6, spacing::margin, spacing::normal},
                                  spacing::normal + spacing::tight, {{m_find, 1}, m_hidesReleased});
        QLabel* heading = makeHeading(tr("Why is this still alive?"));
        heading->setContentsMargins(spacing::margin, spacing::tight, 0, 0);
        showChart(m_chart);
        arrange(makeTools(), columnLayout(nullptr, {}, 0, {finding, heading, {m_answer, 1}}));

        connect(m_find, &QLineEdit::textChanged, this, &LazyPanel::invalidate);
        connect(m_chart, &OwnerChart::chosenChanged, this, &LazyPanel::invalidate);
        connect(&session.document, &DocumentState::opened, m_find, &QLineEdit::clear);
        connect(&session.selection, &SelectionState::changed, this, [this] {
            m_selectionMoved = true;
            invalidate();
        });
    }

private:
    QPushButton* makeStepButton(const QString& text, const QString& name, const step::Any& step, const QString& tip) {
        return makeButton(text, name, Role::Plain, [this, step] { m_runner.take(step); }, tip);
    }

    QWidget* makeTools() {
        auto* launch =
            makeStepButton(tr("Launch"), "lifetimesLaunch", step::Launch{}, tr("Launch the graph on show once."));
        auto* hold = makeStepButton(
            tr("Hold a launch"), "holdLaunch", step::Launch{.hold = true},
            tr("Launch the graph and keep it in flight. Edits then reach the executable graph as you make them."));
        auto* apply = makeButton(
            tr("Apply edits"), "applyEdits", Role::Plain, [this] { m_runner.apply(); },
            tr("Update the executable graph from the graph on show, without launching it."));
        auto* clone = makeStepButton(tr("Clone"), "cloneDefinition", step::Clone{},
                                     tr("Clone the graph that was instantiated, with cudaGraphClone."));
        auto* menu = new QMenu(m_destroy);
        m_destroy->setMenu(menu);
        connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillDestroyMenu(*menu); });
        return widgetWith(
            flowLayout(nullptr, {}, defaultGap,
                       {launch, hold, m_letGo, apply, clone, m_destroy, Gap{spacing::normal}, m_autoRelease}));
    }

    void fillDestroyMenu(QMenu& menu) {
        constexpr qsizetype maxEntries = 30;
        menu.clear();
        for (const auto& [id, owner] : m_workbench.history().owners()) {
            const OwnerKind kind = owner.made.kind;
            if (owner.end || kind == OwnerKind::Launch || kind == OwnerKind::ChildCopy ||
                menu.actions().size() >= maxEntries) {
                continue;
            }
            const auto& executables = m_runner.executables().all();
            const auto executable = std::ranges::find(executables, owner.made.executable, &Executable::id);
            const bool namesExecutable = executables.size() > 1 && executable != executables.end();
            const QString title =
                qt(titleOf(owner.made)) + (namesExecutable ? " (" + qt(executable->name) + ')' : QString());
            menu.addAction(plainCaption(title), this, [this, id = id, generation = m_workbench.generation()] {
                if (m_workbench.isUnderWay() && m_workbench.generation() == generation) {
                    m_runner.take(step::Destroy{id});
                }
            });
        }
        if (menu.isEmpty()) {
            menu.addAction(tr("Nothing is left to destroy"))->setEnabled(false);
        }
    }

    void refresh() override {
        refreshFrame();
        m_letGo->setEnabled(m_workbench.holdsLaunch());
        m_destroy->setEnabled(m_workbench.isUnderWay());
        m_autoRelease->setChecked(m_workbench.autoReleases());
        // The chart needs its size before it can scroll.
        showChart(m_chart);
        m_chart->refresh(m_find->text().trimmed(), m_hidesReleased->isChecked());
        if (std::exchange(m_selectionMoved, false)) {
            m_chart->revealSelection();
        }
        m_answer->setParagraphs(answer());
        if (!m_chart->rows().empty()) {
            return;
        }
        if (!m_workbench.history().attachments().empty()) {
            showEmpty(tr("No attachment matches"), tr("Clear the search, or show the released ones."));
        } else if (m_session.document.isReadOnly()) {
            showEmpty(tr("No user objects"),
                      m_session.trace.get()->observations != nullptr
                          ? tr("This program never called cudaUserObjectCreate, so its graphs keep nothing alive. The "
                               "example Attachment lifetimes shows graphs that do.")
                          : tr("This file does not hold the program's calls, which is where user objects show. Record "
                               "the program with Heddle to see them."));
        } else {
            showEmpty(
                tr("No attachments yet"),
                tr("Each version of a node has an attachment, a user object (cudaUserObject_t) that keeps its buffers "
                   "alive. Hold a launch, edit a node, and let go.") +
                    (m_runner.gpu().unavailableReason().isEmpty() ? QString()
                                                                  : tr(" With no GPU, the owners are predicted.")));
        }
    }

    QString answer() const {
        const History& history = m_workbench.history();
        if (const auto chosen = m_chart->chosen(); chosen && !m_find->hasFocus()) {
            return paragraphsOf(whyAlive(history, *chosen));
        }
        const std::string sought = utf8(m_find->text().trimmed());
        for (const AttachmentId id : sought.empty() ? std::span<const AttachmentId>() : m_chart->rows()) {
            const AttachmentMade& made = history.attachments().at(id).made;
            if (made.node.text == sought) {
                return paragraphsOf(whyAlive(history, made.node));
            }
            if (std::ranges::count(made.buffers, BufferName(sought)) > 0) {
                return paragraphsOf(whyAlive(history, BufferName(sought)));
            }
        }
        const Selection& selection = m_session.selection.get();
        if (m_session.document.isReadOnly()) {
            // A program's user objects belong to graphs, not to nodes or buffers.
            return overview();
        }
        if (const Node* node =
                selection.nodes.empty() ? nullptr : m_session.document.topology().find(*selection.nodes.begin())) {
            return paragraphsOf(whyAlive(history, node->name));
        }
        return selection.buffer ? paragraphsOf(whyAlive(history, *selection.buffer)) : overview();
    }

    QString overview() const {
        constexpr std::size_t maxDeleted = 3;
        const History& history = m_workbench.history();
        std::size_t alive = 0;
        std::set<BufferName> deleted;
        for (const auto& [id, attachment] : history.attachments()) {
            if (!attachment.released) {
                ++alive;
                deleted.insert(attachment.made.buffers.begin(), attachment.made.buffers.end());
            }
        }
        for (const Buffer& buffer : m_session.document.get().buffers) {
            deleted.erase(buffer.name);
        }
        QString html;
        for (const BufferName& buffer : deleted | std::views::take(maxDeleted)) {
            Answer why = whyAlive(history, buffer);
            why.verdict = "The deleted buffer " + why.verdict;
            html += paragraphsOf(why);
        }
        if (!history.attachments().empty()) {
            html += Prose::title(tr("Attachments alive: %1 of %2").arg(alive).arg(history.attachments().size()));
        }
        if (m_session.document.isReadOnly()) {
            return html + Prose::body(tr("Select a row to see who holds it."));
        }
        return html +
               Prose::body(tr("Select a node, a buffer or a row to see who holds it. To ask about one that you have "
                              "deleted, type its name."));
    }

    OwnerChart* m_chart;
    QLineEdit* m_find = identify(new QLineEdit, "findAttachment", tr("Find a node or buffer"));
    QCheckBox* m_hidesReleased = makeCheckBox(tr("Hide released"), "hideReleased", [this](bool) { invalidate(); });
    Prose* m_answer = new Prose("whyAlive", tr("Why is this still alive?"));
    QPushButton* m_letGo = makeStepButton(tr("Let go"), "letGo", step::LetGo{}, tr("Let the held launch end."));
    QPushButton* m_destroy =
        makeButton(tr("Destroy") + "   ", "destroyHolder", Role::Plain, {},
                   tr("Destroy one owner (a graph, a clone or an executable graph), and nothing else."));
    QCheckBox* m_autoRelease = makeCheckBox(
        tr("Release old attachments"), "sweeping", [this](bool on) { m_runner.take(step::SetAutoRelease{on}); },
        tr("When idle, call cudaGraphExecUpdate, which releases the attachments that node updates leave behind. Turn "
           "it off to see them accumulate."));
    bool m_selectionMoved = false;
};

} // namespace

QWidget* makeLifetimesPanel(Session& session, Runner& runner, StepAxis& axis) {
    return new LifetimesPanel(session, runner, axis);
}

} // namespace heddle::ui
