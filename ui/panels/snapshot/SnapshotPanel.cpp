#include "ui/panels/snapshot/SnapshotPanel.h"

#include "engine/analysis/Snapshots.h"
#include "ui/panels/snapshot/TensorsView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QFileDialog>
#include <QPushButton>
#include <QScrollArea>

namespace heddle::ui {

namespace {

class SnapshotPanel : public LazyPanel {
public:
    SnapshotPanel(Session& session, Runner& runner) : m_session(session), m_questions(&runner.questions()) {
        identify(this, "snapshotPanel", tr("Snapshot"));
        const auto question = [this](const QString& text, Question asked, const QString& help) {
            return m_buttons.emplace_back(makeButton(
                text, "snapshot." + qt(spell(asked)), Role::Plain, [this, asked] { m_questions->ask(asked); }, help));
        };
        auto* finders =
            flowLayout(nullptr, {}, spacing::tight,
                       {question(tr("First NaN"), Question::FirstNan,
                                 tr("Find the first node to write a NaN or infinity that its inputs did not have")),
                        question(tr("First fault"), Question::FirstFault, tr("Find the node that faults or asserts")),
                        question(tr("Races"), Question::Serial,
                                 tr("Find the first tensor that differs when the nodes run one at a time"))});
        m_buttons.push_back(makeButton(
            tr("Against another…"), "snapshot.against", Role::Plain, [this] { chooseOther(); },
            tr("Find the first node at which this and another snapshot part")));
        auto* column = columnLayout(nullptr, {spacing::margin, 12, spacing::margin, spacing::normal}, spacing::normal,
                                    {finders, flowLayout(nullptr, {}, spacing::tight, {m_buttons.back(), m_runTo}),
                                     m_answer, m_source, m_verdict, m_about, Spring{1}});
        QScrollArea* left = makeScroller(widgetWith(column));
        rowLayout(this, {}, 0, {new Panes{{left, 320, 0, 2}, {makeTensorsView(session, *m_questions), 520, 1, 3}}});
        setFocusProxy(m_buttons.front());
        m_source->setMinimumWidth(1);
        m_about->setMinimumWidth(1);
        m_answer->setObjectName("snapshot.answer");
        m_verdict->setObjectName("snapshot.verdict");
        connect(m_questions, &SnapshotQuestions::changed, this, &LazyPanel::invalidate);
        connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
        connect(&session.selection, &SelectionState::changed, this, &LazyPanel::invalidate);
    }

private:
    const Node* selectedNode() const {
        const std::set<NodeId>& nodes = m_session.selection.get().nodes;
        return nodes.size() == 1 ? m_session.document.topology().find(*nodes.begin()) : nullptr;
    }

    void chooseOther() {
        const FilePath path = QFileDialog::getOpenFileName(
            this, tr("The other snapshot"), folderForQt(m_session.document.folder()), tr("Snapshots (*.heddle)"));
        if (!path.empty()) {
            m_questions->compareWith(path);
        }
    }

    void refresh() override {
        const Document& document = m_session.document.get();
        if (!document.snapshot) {
            std::ranges::for_each(m_buttons, [](QPushButton* button) { button->setEnabled(false); });
            m_runTo->setEnabled(false);
            for (QLabel* label : {m_answer, m_source, m_verdict}) {
                label->clear();
            }
            m_about->setText(
                tr("This is no snapshot. Take one of a program's launch with heddle snapshot, and open it."));
            return;
        }
        std::ranges::for_each(m_buttons, [&](QPushButton* button) { button->setEnabled(!m_questions->isBusy()); });
        m_runTo->setEnabled(!m_questions->isBusy() && selectedNode() != nullptr);
        const DebugAnswer& answer = m_questions->answer();
        showOrHideText(m_answer, m_questions->isBusy() && answer.message.empty() ? tr("Running…") : qt(answer.message));
        setRole(m_answer, answer.isFound ? Role::Warning : Role::Plain);
        const Node* found = answer.node ? m_session.document.graph().find(*answer.node) : nullptr;
        const SourceLine* line = found != nullptr ? sourceOf(document, *found) : nullptr;
        showOrHideText(m_source, line != nullptr ? qt(placeName(*line)) + ": " + qt(line->text) : QString());
        showVerdict();
        const Snapshot& snapshot = **document.snapshot;
        QStringList about{tr("Launch %1 of %2, on %3.")
                              .arg(QString::number(snapshot.launch), qt(snapshot.program), qt(snapshot.gpu))};
        if (!snapshot.host.empty()) {
            about << tr("Its memory is on %1, so run it there.").arg(qt(snapshot.host));
        }
        std::ranges::for_each(snapshot.notes, [&](const std::string& note) { about << qt(note); });
        m_about->setText(about.join('\n'));
    }

    void showVerdict() {
        const RunPointer& run = m_session.trace.run();
        QStringList sentences;
        for (const std::string& sentence :
             run && run->replay ? describe(*run->replay, run->document) : std::vector<std::string>()) {
            sentences << qt(sentence);
        }
        const ReplayVerdict verdict =
            run && run->replay && !m_session.trace.runIsStale() ? run->replay->verdict : ReplayVerdict::NotKnown;
        m_verdict->setText(sentences.isEmpty()
                               ? tr("Run it, to see whether it reproduces the program's result.")
                               : (m_session.trace.runIsStale() ? tr("Before the last edit: ") : QString()) +
                                     sentences.join('\n'));
        setRole(m_verdict, verdict == ReplayVerdict::Differs           ? Role::Fault
                           : verdict <= ReplayVerdict::WithinTolerance ? Role::Good
                                                                       : Role::Dim);
    }

    Session& m_session;
    SnapshotQuestions* m_questions;
    std::vector<QPushButton*> m_buttons;
    QPushButton* m_runTo = makeButton(
        tr("Run to the node"), "snapshot.runTo", Role::Plain,
        [this] {
            if (const Node* node = selectedNode()) {
                m_questions->runTo(node->name);
            }
        },
        tr("See the selected node's tensors before and after it"));
    QLabel* m_answer = makeWrappedLabel({}, TextStyle::Body, Role::Plain);
    QLabel* m_source = makeWrappedLabel({}, TextStyle::Mono, Role::Plain);
    QLabel* m_verdict = makeWrappedLabel();
    QLabel* m_about = makeWrappedLabel();
};

} // namespace

QWidget* makeSnapshotPanel(Session& session, Runner& runner) {
    return new SnapshotPanel(session, runner);
}

} // namespace heddle::ui
