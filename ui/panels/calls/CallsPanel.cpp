#include "ui/panels/calls/CallsPanel.h"

#include "engine/analysis/ObservedJournal.h"
#include "ui/model/Observed.h"
#include "ui/model/Workbench.h"
#include "ui/panels/calls/ActionsPane.h"
#include "ui/panels/calls/GraphPane.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>

#include <algorithm>
#include <utility>

namespace heddle::ui {
namespace {

constexpr const char* callsLanguageKey = "callsLanguage";

/// A longer listing would slow each edit, and is no longer for reading.
constexpr std::size_t maxListedNodes = 2000;

Listing tooLongToList(const ListingStyle& style) {
    const std::string mark = style.language == exporting::Language::Cpp ? "// " : "# ";
    Listing listing;
    listing.language = style.language;
    listing.lines = {mark + "This panel lists graphs of up", mark + "to " + utf8(grouped(maxListedNodes)) + " nodes."};
    return listing;
}

class CallsPanel : public QWidget {
public:
    CallsPanel(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
        identify(m_code->view(), "calls.code", tr("The calls that build the graph"));
        identify(m_actions->view(), "calls.actions", tr("The calls of the latest actions"));
        m_languages->addTab("C++");
        m_languages->addTab("cuda.core");
        m_languages->setExpanding(false);
        m_languages->setUsesScrollButtons(false);
        m_subjects->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_subjects->setMaximumWidth(fontMetrics().averageCharWidth() * 36);
        const auto copy = [this] {
            const CodeView* view = m_code->isVisible() ? m_code->view() : m_actions->view();
            QApplication::clipboard()->setText(qt(view->listing().text()));
        };
        QPushButton* copyButton = makeButton(tr("Copy"), "calls.copy", Role::Flat, copy,
                                             tr("Copy the whole listing. Ctrl+C in it copies the lit lines."));
        m_parts->addWidget(m_code);
        m_parts->addWidget(m_actions);
        m_parts->setChildrenCollapsible(false);
        columnLayout(this, {}, 0,
                     {rowLayout(nullptr, {spacing::tight, 0, spacing::normal, 0}, spacing::normal,
                                {m_languages, {m_subjects, 100}, Spring{1}, copyButton}),
                      {m_parts, 1}});

        m_languages->setCurrentIndex(QSettings().value(callsLanguageKey).toString() == "python" ? 1 : 0);
        showLanguage();
        connect(m_languages, &QTabBar::currentChanged, this, [this](int index) {
            QSettings().setValue(callsLanguageKey, index == 1 ? "python" : "cpp");
            showLanguage();
        });
        connect(m_subjects, &QComboBox::currentIndexChanged, m_code, &LazyPanel::invalidate);
        connect(&session.document, &DocumentState::changed, this, &CallsPanel::followPrograms);
        connect(&session.document, &DocumentState::opened, this, [this] {
            m_subjects->setCurrentIndex(m_session.document.topology().size() == 0 && !m_programs.empty() ? 1 : 0);
        });
        connect(&runner, &Runner::captured, this, [this](std::size_t program) { showProgram(program); });
        connect(&runner.workbench(), &Workbench::changed, m_actions, &LazyPanel::invalidate);
        connect(&runner.executables(), &ExecutableList::changed, m_actions, &LazyPanel::invalidate);
        connect(&session.trace, &TraceState::runChanged, m_actions, &LazyPanel::invalidate);
        connect(m_actions, &ActionsPane::filled, this, &CallsPanel::arrange);
        connect(m_actions, &ActionsPane::barClicked, this, [this] {
            m_wantsActions = !m_actions->isOpen();
            arrange();
        });
        connect(&session.selection, &SelectionState::changed, this, &CallsPanel::uncoverSelection);
        followPrograms();
    }

private:
    enum class Arrangement : std::uint8_t { OnlyGraph, OnlyActions, Stacked, SideBySide };

    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

    /// Both listings show where there is room for both. Elsewhere the actions are a bar, until the user opens them.
    Arrangement wantedArrangement() const {
        const QFontMetrics code(fontOf(TextStyle::Mono));
        const bool isTall = height() >= 30 * code.height();
        const bool isWide = width() >= 100 * code.averageCharWidth();
        if (!m_wantsActions.value_or((isTall || isWide) && m_actions->hasActions())) {
            return Arrangement::OnlyGraph;
        }
        return isTall ? Arrangement::Stacked : isWide ? Arrangement::SideBySide : Arrangement::OnlyActions;
    }

    void arrange() {
        const Arrangement wanted = wantedArrangement();
        if (std::exchange(m_arrangement, wanted) != wanted) {
            m_code->setVisible(wanted != Arrangement::OnlyActions);
            m_actions->setOpen(wanted != Arrangement::OnlyGraph);
            m_parts->setOrientation(wanted == Arrangement::SideBySide ? Qt::Horizontal : Qt::Vertical);
            m_parts->setSizes(wanted == Arrangement::SideBySide ? QList{5000, 5000} : QList{6500, 3500});
            m_parts->handle(1)->setEnabled(wanted != Arrangement::OnlyGraph);
        }
    }

    /// A node that is selected elsewhere must be seen to light up.
    void uncoverSelection() {
        const Selection& selection = m_session.selection.get();
        if (m_arrangement == Arrangement::OnlyActions && !m_actions->isSelecting() &&
            (!selection.nodes.empty() || selection.edge)) {
            m_wantsActions.reset();
            arrange();
        }
    }

    void showLanguage() {
        const auto language = m_languages->currentIndex() == 1 ? exporting::Language::Python : exporting::Language::Cpp;
        m_code->setLanguage(language);
        m_actions->setLanguage(language);
    }

    void showProgram(std::size_t program) { m_subjects->setCurrentIndex(static_cast<int>(program) + 1); }

    /// Turns to whichever the user has just edited: a stream program, or the graph.
    void followPrograms() {
        const std::vector<StreamProgram>& programs = m_session.document.get().streamPrograms;
        if (programs != m_programs || m_subjects->count() == 0) {
            const auto edited =
                static_cast<std::size_t>(std::ranges::mismatch(programs, m_programs).in1 - programs.begin());
            m_programs = programs;
            m_subjects->clear();
            m_subjects->addItem(tr("Graph"));
            for (const StreamProgram& program : programs) {
                m_subjects->addItem(tr("Capture of %1").arg(oneLine(qt(program.name))));
            }
            m_subjects->setVisible(!programs.empty());
            if (edited < programs.size() && m_graph != nullptr) {
                showProgram(edited);
            }
        } else if (m_subjects->currentIndex() > 0 && m_graph->graph() != m_session.document.graph()) {
            m_subjects->setCurrentIndex(0);
        }
        m_graph = m_session.document.sharedTopology();
    }

    GraphToList graphOnShow() const {
        return {m_session.document.get(), m_session.document.graphIndex(),
                observedGraphOf(m_session) != nullptr ? m_session.trace.get() : nullptr};
    }

    bool isTooLong() const { return m_session.document.topology().size() > maxListedNodes; }

    ListingPane::Work codeWork() const {
        if (const int subject = m_subjects->currentIndex(); subject > 0) {
            return [document = m_session.document.get(), program = m_programs.at(subject - 1)](
                       const ListingStyle& style) { return listCapture(document, program, style); };
        }
        if (isTooLong()) {
            return tooLongToList;
        }
        return [subject = graphOnShow()](const ListingStyle& style) { return listGraph(subject, style); };
    }

    ListingPane::Work actionsWork() const {
        if (isTooLong()) {
            return tooLongToList;
        }
        GraphToList subject = graphOnShow();
        if (subject.observed) {
            return [subject](const ListingStyle& style) {
                return listActions(subject, {journalOf(*subject.observed)}, style);
            };
        }
        const Executable* current = m_runner.executables().current();
        const RunPointer& run = m_session.trace.run();
        ActionsToList actions{.journal = m_runner.workbench().history().journalEntries(),
                              .isLive = current != nullptr && m_runner.workbench().hasExecutable(current->id),
                              .reasons = run && run->update ? run->update->reasons : std::vector<Reason>()};
        if (actions.isLive && current->followsEditor) {
            actions.applied = current->version;
        } else if (!actions.isLive && run && run->document.graphs.front().name == m_session.document.graph().name) {
            actions.applied = run->document;
        }
        return [subject, actions](const ListingStyle& style) { return listActions(subject, actions, style); };
    }

    Session& m_session;
    Runner& m_runner;
    QTabBar* m_languages = identify(new QTabBar, "calls.language", tr("Language"));
    QComboBox* m_subjects = identify(new QComboBox, "calls.subject", tr("What to list"));
    QSplitter* m_parts = new QSplitter(Qt::Vertical);
    GraphPane* m_code = new GraphPane(m_session, [this] { return codeWork(); });
    ActionsPane* m_actions = new ActionsPane(m_session, [this] { return actionsWork(); });
    /// The user's choice, if they have made one.
    std::optional<bool> m_wantsActions;
    std::optional<Arrangement> m_arrangement;
    /// As they were at the last change.
    std::vector<StreamProgram> m_programs;
    std::shared_ptr<const Topology> m_graph;
};

} // namespace

QWidget* makeCallsPanel(Session& session, Runner& runner) {
    return new CallsPanel(session, runner);
}

} // namespace heddle::ui
