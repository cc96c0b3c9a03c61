#include "ui/findings/FindingsList.h"

#include "ui/findings/ApplyFix.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"

#include <QMouseEvent>
#include <QPainter>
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
        const QString fix = finding.fix ? FindingsList::tr("\nFix (Ctrl+Enter): %1").arg(qt(finding.fix->label)) : "";
        switch (role) {
        case Qt::DisplayRole:
            return qt(finding.message);
        case Qt::AccessibleTextRole:
            return qt(spell(finding.severity)) + ": " + qt(finding.message);
        case Qt::AccessibleDescriptionRole:
            return qt(finding.reason) + fix;
        case Qt::ToolTipRole:
            return plainToolTip(qt(finding.message) + '\n' + qt(finding.reason) + fix);
        default:
            return {};
        }
    }

private:
    std::vector<Finding> m_findings;
};

namespace {

constexpr int findingHeight = 50;

QString fixCaption(const Finding& finding) {
    return FindingsList::tr("Fix: %1").arg(qt(finding.fix->label));
}

QRect fixButtonIn(const QRect& row, const Finding& finding) {
    if (!finding.fix) {
        return {};
    }
    const int width = std::min(QFontMetrics(fontOf(TextStyle::SmallStrong)).horizontalAdvance(fixCaption(finding)) + 26,
                               row.width() / 3);
    return {row.right() - spacing::margin - width, row.center().y() - 13, width, 27};
}

void drawElided(QPainter& painter, const QRect& box, const QString& text, TextStyle style, const QColor& colour,
                Qt::Alignment alignment = Qt::AlignLeft) {
    painter.setFont(fontOf(style));
    painter.setPen(colour);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text.simplified(), Qt::ElideRight, box.width()));
}

class FindingDelegate : public QStyledItemDelegate {
public:
    FindingDelegate(const Session& session, FindingsModel& model)
        : QStyledItemDelegate(&model), m_session(session), m_model(model) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {1, findingHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Finding& finding = m_model.at(index.row());
        const QRect row = option.rect;
        painter->save();
        paintGround(*painter, option, finding);
        severityIcon(finding.severity).paint(painter, row.left() + spacing::margin, row.top() + 8, 16, 16);

        const QRect button = fixButtonIn(row, finding);
        const int right = (finding.fix ? button.left() : row.right()) - spacing::margin;
        QRect line(QPoint(row.left() + 42, row.top() + 6), QPoint(right, row.top() + 25));
        drawElided(*painter, line.translated(0, 19), qt(finding.reason), TextStyle::Small, colours().dim);
        drawElided(*painter, line, qt(finding.message), TextStyle::Body, colours().text);
        line.setLeft(line.left() + painter->fontMetrics().horizontalAdvance(qt(finding.message)) + 12);
        if (line.width() > 130) {
            drawElided(*painter, line, qt(spell(finding.rule)), TextStyle::Small, severityColour(finding.severity));
        }
        if (finding.fix) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(colours().line);
            painter->setBrush(colours().card);
            painter->drawRoundedRect(QRectF(button).adjusted(0.5, 0.5, -0.5, -0.5), spacing::radius, spacing::radius);
            drawElided(*painter, button.adjusted(10, 0, -10, 0), fixCaption(finding), TextStyle::SmallStrong,
                       colours().accent, Qt::AlignHCenter);
        }
        painter->restore();
    }

private:
    void paintGround(QPainter& painter, const QStyleOptionViewItem& option, const Finding& finding) const {
        const Selection& selection = m_session.selection();
        const bool concernsSelection =
            (finding.edge && finding.edge == selection.edge) ||
            (finding.buffer && finding.buffer == selection.buffer) ||
            std::ranges::any_of(finding.nodes, [&](NodeId id) { return selection.nodes.contains(id); });
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter.fillRect(option.rect, colours().selection);
        } else if (option.state.testFlag(QStyle::State_MouseOver) ||
                   std::ranges::count(finding.nodes, m_session.hovered()) > 0) {
            painter.fillRect(option.rect, mix(colours().panel, colours().text, 0.05));
        }
        if (concernsSelection) {
            painter.fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), colours().accent);
        }
        painter.fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), withAlpha(colours().line, 0.6));
    }

    const Session& m_session;
    const FindingsModel& m_model;
};

} // namespace

FindingsList::FindingsList(Session& session, QWidget* parent)
    : QListView(parent), m_session(session), m_model(new FindingsModel(this)) {
    identify(this, "findingsList", tr("Findings"));
    setModel(m_model);
    setItemDelegate(new FindingDelegate(session, *m_model));
    setUniformItemSizes(true);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&session, &Session::findingsChanged, this, &FindingsList::followFindings);
    connect(&session, &Session::selectionChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&session, &Session::hoverChanged, viewport(), qOverload<>(&QWidget::update));
    followFindings();
}

void FindingsList::followFindings() {
    const int row = currentIndex().row();
    const int scrolled = verticalScrollBar()->value();
    m_model->replace(m_session.findings());
    setCurrentIndex(m_model->index(std::min(row, m_model->rowCount({}) - 1)));
    verticalScrollBar()->setValue(scrolled);
    viewport()->update();
}

QRect FindingsList::fixRect(int row) const {
    const QModelIndex index = m_model->index(row);
    return index.isValid() ? fixButtonIn(visualRect(index), m_model->at(row)) : QRect();
}

void FindingsList::mouseMoveEvent(QMouseEvent* event) {
    const int row = indexAt(event->pos()).row();
    viewport()->setCursor(fixRect(row).contains(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    m_session.hover(row >= 0 && !m_model->at(row).nodes.empty() ? m_model->at(row).nodes.front() : NodeId{});
    QListView::mouseMoveEvent(event);
}

void FindingsList::mousePressEvent(QMouseEvent* event) {
    const int row = indexAt(event->pos()).row();
    m_pressedFix = event->button() == Qt::LeftButton && fixRect(row).contains(event->pos()) ? row : -1;
    QListView::mousePressEvent(event);
    if (row >= 0 && m_pressedFix < 0) {
        revealFinding(m_session, m_model->at(row));
    }
}

void FindingsList::mouseReleaseEvent(QMouseEvent* event) {
    QListView::mouseReleaseEvent(event);
    if (const int row = std::exchange(m_pressedFix, -1); fixRect(row).contains(event->pos())) {
        applyFix(m_session, m_model->at(row));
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
        applyFix(m_session, m_model->at(currentIndex().row()));
    } else {
        revealFinding(m_session, m_model->at(currentIndex().row()));
    }
}

void FindingsList::leaveEvent(QEvent* event) {
    m_session.hover({});
    QListView::leaveEvent(event);
}

} // namespace heddle::ui
