#include "ui/panels/snapshot/TensorsView.h"

#include "engine/analysis/Snapshots.h"
#include "ui/panels/buffers/BufferView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

namespace {

class TensorsView : public LazyPanel {
public:
    TensorsView(Session& session, SnapshotQuestions& questions) : m_session(session), m_questions(questions) {
        m_list->ensurePolished();
        columnLayout(this, {}, 0, {m_empty, m_contents});
        connect(m_list, &QTreeWidget::currentItemChanged, this, [this] { showTensor(); });
        connect(&questions, &SnapshotQuestions::changed, this, &LazyPanel::invalidate);
        connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    }

private:
    void refresh() override {
        const bool isNew = std::exchange(m_inspected, m_questions.inspected()) != m_questions.inspected();
        const bool isEmpty = !m_inspected || m_inspected->before.empty();
        m_empty->setVisible(isEmpty);
        m_contents->setVisible(!isEmpty);
        m_empty->setMessage(m_inspected ? tr("%1 points into no tensor").arg(qt(m_inspected->node))
                                        : tr("Look inside the launch"),
                            tr("Select a node and press Run to the node, to see its tensors before and after it."));
        if (isEmpty) {
            return;
        }
        m_title->setText(tr("TENSORS OF %1").arg(qt(m_inspected->node)));
        const QSignalBlocker quiet(m_list);
        setRowCount(m_list, m_inspected->before.size());
        for (int row = m_list->topLevelItemCount() - 1; row >= 0; --row) {
            const BufferContents& before = m_inspected->before[row];
            const Buffer* declared = m_session.document.get().find(before.name);
            QTreeWidgetItem* item = m_list->topLevelItem(row);
            item->setText(0, qt(before.name));
            item->setFont(0, fontOf(TextStyle::Mono));
            item->setText(1, declared != nullptr ? qt(shapeText(*declared)) : QString());
            item->setForeground(1, colours().dim);
            item->setText(2, isWritten(row) ? tr("written") : QString());
            item->setForeground(2, colours().accent);
            if (isNew && (isWritten(row) || row == m_list->topLevelItemCount() - 1)) {
                m_list->setCurrentItem(item);
            }
        }
        showTensor();
    }

    bool isWritten(std::size_t index) const {
        return index < m_inspected->after.size() && m_inspected->after[index].hash != m_inspected->before[index].hash;
    }

    void showTensor() {
        const std::size_t index = std::max(m_list->currentIndex().row(), 0);
        BufferPair shown{{m_inspected, &m_inspected->before[index]}};
        if (isWritten(index)) {
            shown = {
                .current = {m_inspected, &m_inspected->after[index]}, .baseline = shown.current, .isAroundNode = true};
        }
        const Buffer* declared = m_session.document.get().find(shown.current->name);
        if (declared != nullptr && declared->type == shown.current->type && declared->count == shown.current->count &&
            shown.current->isWhole()) {
            shown.declared = std::make_shared<const Buffer>(*declared);
        }
        QStringList notes;
        if (m_inspected->after.empty()) {
            notes << tr("The node faults, so this is before it.");
        }
        if (m_questions.isInspectedStale()) {
            notes << tr("Edited since.");
        } else if (declared != nullptr && declared->count > shown.current->count) {
            notes << tr("All of this is of the first %1 elements.").arg(shown.current->count);
        }
        m_view->display(std::move(shown));
        m_view->showNotes(notes);
    }

    void chooseAndSave() {
        const BufferName tensor = m_view->shown().current->name;
        if (const QString file = askBufferFile(this, m_session.document.folder(), qt(tensor)); !file.isEmpty()) {
            m_questions.save(tensor, file);
        }
    }

    QWidget* makeContents() {
        QPushButton* settings = makeButton(
            tr("Type and shape…"), "snapshot.tensorSettings", Role::Link,
            [this] { m_session.selection.select({.buffer = m_view->shown().current->name}); },
            tr("Opens the tensor in the inspector. With columns, it shows as an image"));
        settings->setFont(fontOf(TextStyle::Small));
        auto* list = columnLayout(
            nullptr, {spacing::normal, spacing::normal, spacing::normal, 0}, spacing::tight,
            {rowLayout(nullptr, {spacing::tight, 0, 0, 0}, defaultGap, {{m_title, 1}, settings}), {m_list, 1}});
        return new Panes{{widgetWith(list), 280, 0, 1}, {m_view, 420, 1, 3}};
    }

    Session& m_session;
    SnapshotQuestions& m_questions;
    std::shared_ptr<const NodeInspected> m_inspected;
    EmptyMessage* m_empty = new EmptyMessage;
    QLabel* m_title = new ElidedLabel(TextStyle::Heading, Role::Dim);
    QTreeWidget* m_list = makeColumnList("snapshot.tensors", tr("The node's tensors"), 3, 140);
    BufferView* m_view = new BufferView("tensor", [this] { chooseAndSave(); });
    QWidget* m_contents = makeContents();
};

} // namespace

QWidget* makeTensorsView(Session& session, SnapshotQuestions& questions) {
    return new TensorsView(session, questions);
}

} // namespace heddle::ui
