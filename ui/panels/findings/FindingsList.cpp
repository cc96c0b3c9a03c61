#include "ui/panels/findings/FindingsList.h"

#include "ui/panels/findings/ApplyFix.h"
#include "ui/panels/findings/FindingRow.h"
#include "ui/widgets/Help.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace heddle::ui {

class FindingsModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    const Finding& at(int row) const { return m_findings.at(row); }

    void replace(std::vector<Finding> findings) {
        // A reset would take the keyboard's place away at each edit.
        if (std::ranges::equal(findings, m_findings, {}, &Finding::message, &Finding::message)) {
            m_findings = std::move(findings);
            return;
        }
        beginResetModel();
        m_findings = std::move(findings);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_findings.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const Finding& finding = at(index.row());
        QString fix = finding.fix ? FindingsList::tr("\nFix (Ctrl+Enter): %1").arg(qt(finding.fix->label)) : "";
        if (finding.otherFix) {
            fix += FindingsList::tr("\nOr (Ctrl+Shift+Enter): %1").arg(qt(finding.otherFix->label));
        }
        switch (role) {
        case Qt::DisplayRole:
            return qt(finding.message);
        case Qt::AccessibleTextRole:
            return qt(spell(finding.severity)) + ": " + qt(finding.message);
        case Qt::AccessibleDescriptionRole:
            return qt(finding.reason) + fix;
        case Qt::ToolTipRole:
            return plainToolTip(qt(finding.message) + '\n' + qt(finding.reason) + fix + "\n\n" +
                                ruleHelp(finding.rule));
        default:
            return {};
        }
    }

private:
    std::vector<Finding> m_findings;
};

namespace {

bool isOfShownGraph(const Session& session, const Finding& finding) {
    return finding.graphIndex.value_or(session.document.graphIndex()) == session.document.graphIndex();
}

class FindingDelegate : public QStyledItemDelegate {
public:
    FindingDelegate(const Session& session, FindingsModel& model, const QWidget& viewport)
        : QStyledItemDelegate(&model), m_session(session), m_model(model), m_viewport(viewport) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {1, FindingRow(m_model.at(index.row()), m_viewport.rect()).height};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Finding& finding = m_model.at(index.row());
        painter->save();
        paintGround(*painter, option, finding);
        FindingRow(finding, option.rect).paint(*painter, finding);
        painter->restore();
    }

private:
    void paintGround(QPainter& painter, const QStyleOptionViewItem& option, const Finding& finding) const {
        const Selection& selection = m_session.selection.get();
        const bool isHere = isOfShownGraph(m_session, finding);
        const bool concernsSelection =
            isHere && ((finding.edge && finding.edge == selection.edge) ||
                       (finding.buffer && finding.buffer == selection.buffer) ||
                       std::ranges::any_of(finding.nodes, [&](NodeId id) { return selection.nodes.contains(id); }));
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter.fillRect(option.rect, colours().selection);
        } else if (option.state.testFlag(QStyle::State_MouseOver) ||
                   (isHere && std::ranges::count(finding.nodes, m_session.selection.hovered()) > 0)) {
            painter.fillRect(option.rect, mix(colours().panel, colours().text, 0.05));
        }
        if (concernsSelection) {
            painter.fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), colours().accent);
        }
        painter.fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), withAlpha(colours().line, 0.6));
    }

    const Session& m_session;
    const FindingsModel& m_model;
    const QWidget& m_viewport;
};

} // namespace

FindingsList::FindingsList(Session& session, QWidget* parent)
    : QListView(parent), m_session(session), m_model(new FindingsModel(this)) {
    identify(this, "findingsList", tr("Findings"));
    setModel(m_model);
    setItemDelegate(new FindingDelegate(session, *m_model, *viewport()));
    setUniformItemSizes(true);
    connect(&theme(), &Theme::changed, this, &FindingsList::doItemsLayout);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&session.findings, &FindingsState::changed, this, &FindingsList::followFindings);
    connect(&session.selection, &SelectionState::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&session.selection, &SelectionState::hoverChanged, viewport(), qOverload<>(&QWidget::update));
    followFindings();
}

void FindingsList::followFindings() {
    const int row = currentIndex().row();
    const int scrolled = verticalScrollBar()->value();
    m_model->replace(m_session.findings.all());
    setCurrentIndex(m_model->index(std::min(row, m_model->rowCount({}) - 1)));
    verticalScrollBar()->setValue(scrolled);
    viewport()->update();
}

QRect FindingsList::buttonRect(int row, std::size_t button) const {
    const QModelIndex index = m_model->index(row);
    const auto buttons =
        index.isValid() ? FindingRow(m_model->at(row), visualRect(index)).buttons : std::vector<FindingRow::Button>();
    return button < buttons.size() ? buttons[button].box : QRect();
}

std::optional<FindingsList::ButtonPlace> FindingsList::buttonAt(QPoint point) const {
    const int row = indexAt(point).row();
    for (std::size_t button = 0; !buttonRect(row, button).isEmpty(); ++button) {
        if (buttonRect(row, button).contains(point)) {
            return ButtonPlace(row, button);
        }
    }
    return std::nullopt;
}

/// On a copy of the finding, since what it does may replace the list.
void FindingsList::act(int row, std::size_t button) {
    const Finding finding = m_model->at(row);
    if (const auto actions = actionsOf(finding); button < actions.size()) {
        actions[button].run(m_session, finding);
    }
}

void FindingsList::mouseMoveEvent(QMouseEvent* event) {
    const int row = indexAt(event->pos()).row();
    viewport()->setCursor(buttonAt(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const bool hasNode = row >= 0 && !m_model->at(row).nodes.empty() && isOfShownGraph(m_session, m_model->at(row));
    m_session.selection.hover(hasNode ? m_model->at(row).nodes.front() : NodeId{});
    QListView::mouseMoveEvent(event);
}

void FindingsList::mousePressEvent(QMouseEvent* event) {
    const int row = indexAt(event->pos()).row();
    m_pressed = event->button() == Qt::LeftButton ? buttonAt(event->pos()) : std::nullopt;
    QListView::mousePressEvent(event);
    if (row >= 0 && !m_pressed) {
        revealFinding(m_session, Finding(m_model->at(row)));
    }
}

void FindingsList::mouseReleaseEvent(QMouseEvent* event) {
    QListView::mouseReleaseEvent(event);
    if (const auto pressed = std::exchange(m_pressed, std::nullopt); pressed && pressed == buttonAt(event->pos())) {
        act(pressed->first, pressed->second);
    }
}

/// The second click of a pair would land on the fix that has moved up into the first one's place.
void FindingsList::mouseDoubleClickEvent(QMouseEvent* event) {
    event->accept();
}

void FindingsList::keyPressEvent(QKeyEvent* event) {
    if (!currentIndex().isValid() || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)) {
        QListView::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
        act(currentIndex().row(), event->modifiers().testFlag(Qt::ShiftModifier) ? 1 : 0);
    } else {
        revealFinding(m_session, Finding(m_model->at(currentIndex().row())));
    }
}

void FindingsList::resizeEvent(QResizeEvent* event) {
    QListView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        setUniformItemSizes(!FindingRow::isNarrow(viewport()->width()));
        scheduleDelayedItemsLayout();
    }
}

void FindingsList::leaveEvent(QEvent* event) {
    m_session.selection.hover({});
    QListView::leaveEvent(event);
}

} // namespace heddle::ui
