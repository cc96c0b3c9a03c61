#include "ui/canvas/Breadcrumb.h"

#include "ui/canvas/Drawing.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {
namespace {

QString crumbName(const QString& name) {
    constexpr qsizetype longest = 40;
    return name.size() > longest ? name.left(longest - 1) + "…" : name;
}

struct Crumb {
    QString text;
    Scope scope;

    bool operator==(const Crumb&) const = default;
};

class Breadcrumb : public QWidget {
public:
    Breadcrumb(Session& session, QMenu* graphs, Canvas& canvas)
        : QWidget(&canvas), m_session(session), m_canvas(canvas), m_graphs(graphs) {
        identify(this, "breadcrumb", tr("Breadcrumb"));
        m_note->setObjectName("breadcrumb.note");
        m_note->setContentsMargins(0, 0, spacing::normal, 0);
        rowLayout(this, {}, spacing::tight, {m_layout, m_note})->setSizeConstraint(QLayout::SetFixedSize);
        move(spacing::margin - spacing::tight, 10);
        connect(m_bodies, &QMenu::aboutToShow, this, &Breadcrumb::listBodies);
        connect(&canvas, &Canvas::sceneChanged, this, &Breadcrumb::refresh);
        refresh();
    }

private:
    /// Cards pass behind it.
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        drawPlate(painter, rect(), 6, colours().canvas);
    }

    std::vector<Crumb> trail() const {
        std::vector<Crumb> crumbs;
        Scope scope = m_session.selection.scope();
        while (const Node* owner = m_session.document.topology().find(scope.parent)) {
            const QString body = owner->kind() == Kind::Child ? "" : " · " + bodyLabel(owner->operation, scope.body);
            crumbs.push_back({crumbName(cardTitle(*owner, m_session)) + body, scope});
            scope = owner->scope;
        }
        if (!crumbs.empty() || !m_session.document.isReadOnly()) {
            crumbs.push_back({tr("top level"), {}});
        }
        crumbs.push_back({crumbName(qt(m_session.document.graph().name)), {}});
        std::ranges::reverse(crumbs);
        return crumbs;
    }

    QString note() const {
        const std::size_t nodes = m_session.document.topology().members(m_session.selection.scope()).size();
        QString text = m_session.document.isReadOnly() ? countOf(nodes, "node") : QString();
        // Only a folded scene is sure to be quick to build.
        if (m_canvas.isFolded() && m_canvas.scene().folded()) {
            const std::size_t cards =
                std::ranges::count_if(m_canvas.scene().cards(), [](const SceneCard& card) { return !card.shownCopy; });
            text = cards < nodes ? tr("%1 nodes shown as %2").arg(grouped(nodes), grouped(cards)) : text;
        }
        return !knowsEdges(m_session) ? text + tr(" · in running order: a trace has no edges") : text;
    }

    QPushButton* addCrumb(const QString& text, const QString& objectName, QMenu* menu = nullptr) {
        QPushButton* button = makeButton(text, objectName, Role::Flat);
        if (menu != nullptr) {
            button->setIcon(themedIcon("down"));
            button->setLayoutDirection(Qt::RightToLeft);
            connect(button, &QPushButton::clicked, menu,
                    [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
        }
        m_layout->addWidget(button);
        button->show();
        return button;
    }

    void refresh() {
        constexpr std::size_t maxLevels = 4;
        const QString words = note();
        showOrHideText(m_note, words.isEmpty() ? words : "›   " + words);
        if (std::exchange(m_shown, trail()) == m_shown) {
            return;
        }
        while (const std::unique_ptr<QLayoutItem> item{m_layout->takeAt(0)}) {
            item->widget()->hide();
            item->widget()->deleteLater();
        }
        addCrumb(m_shown.front().text, "breadcrumb.definition", m_graphs)
            ->setToolTip(m_session.document.isReadOnly() ? tr("The program's graphs") : tr("The document's graphs"));
        for (std::size_t level = 1; level < m_shown.size(); ++level) {
            const bool skipped = level > 1 && level + maxLevels < m_shown.size();
            if (skipped && level > 2) {
                continue;
            }
            QLabel* separator = makeLabel(skipped ? "›  …" : "›", TextStyle::Body, Role::Dim);
            m_layout->addWidget(separator);
            separator->show();
            if (skipped) {
                continue;
            }
            const Scope scope = m_shown[level].scope;
            const Node* owner = m_session.document.topology().find(scope.parent);
            if (level + 1 == m_shown.size() && owner != nullptr && owner->kind() == Kind::Conditional) {
                addCrumb(m_shown[level].text, "breadcrumb.body", m_bodies)->setToolTip(tr("Choose a body"));
            } else {
                connect(addCrumb(m_shown[level].text, QString("breadcrumb.level%1").arg(level - 1)),
                        &QPushButton::clicked, this, [this, scope] { m_session.selection.showScope(scope); });
            }
        }
        layout()->activate();
    }

    void listBodies() {
        m_bodies->clear();
        const Scope shown = m_session.selection.scope();
        const Node* owner = m_session.document.topology().find(shown.parent);
        for (std::uint32_t body = 0; owner != nullptr && body < bodyCount(owner->operation); ++body) {
            QAction* action = m_bodies->addAction(bodyLabel(owner->operation, body), this, [this, shown, body] {
                m_session.selection.showScope({shown.parent, body});
                m_session.selection.select({});
            });
            action->setCheckable(true);
            action->setChecked(body == shown.body);
        }
    }

    Session& m_session;
    const Canvas& m_canvas;
    QMenu* m_graphs;
    QMenu* m_bodies = new QMenu(this);
    QHBoxLayout* m_layout = rowLayout(nullptr);
    QLabel* m_note = makeLabel({}, TextStyle::Body, Role::Dim);
    std::vector<Crumb> m_shown;
};

} // namespace

void addBreadcrumb(Session& session, QMenu* graphs, Canvas& canvas) {
    new Breadcrumb(session, graphs, canvas);
}

} // namespace heddle::ui
