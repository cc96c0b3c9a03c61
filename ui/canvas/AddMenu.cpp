#include "ui/canvas/AddMenu.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QWidgetAction>
#include <algorithm>

namespace heddle::ui {

AddMenu::AddMenu(const Session& session, Canvas& canvas, QPoint point, const Joint& joint, QWidget* parent)
    : QMenu(parent),
      m_canvas(canvas),
      m_point(canvas.view().toScene(point)),
      m_joint(joint),
      m_query(identify(new QLineEdit, "add.query", tr("Find a kind of node or a function"))) {
    setTitle(std::holds_alternative<EdgeEnds>(joint) ? tr("Insert a node") : tr("Add a node"));
    setToolTipsVisible(true);
    if (const SourceFacts* facts = session.document.usableFacts()) {
        for (const KernelFacts& function : facts->kernels) {
            if (!isSaved(function.name)) {
                m_functions.push_back(stencilFor(function));
            }
        }
    }
    // The menu keeps the focus, so that its arrow keys and Enter work, and passes the other keys on.
    m_query->setFocusPolicy(Qt::NoFocus);
    m_query->setPlaceholderText(tr("Type to search"));
    m_query->setMinimumWidth(forText(200));
    auto* field = new QWidgetAction(this);
    field->setDefaultWidget(widgetWith(rowLayout(nullptr, {2, 2, 2, 6}, 0, {m_query})));
    addAction(field);
    connect(m_query, &QLineEdit::textChanged, this, &AddMenu::list);
    list();
}

void AddMenu::list() {
    setActiveAction(nullptr);
    qDeleteAll(actions().mid(1));
    const QString query = m_query->text().trimmed();
    const std::size_t maxFunctions = query.isEmpty() ? 8 : 16;
    std::vector<const Stencil*> found;
    const auto search = [&](std::span<const Stencil> all) {
        for (const Stencil& stencil : all) {
            if (stencil.label.contains(query, Qt::CaseInsensitive)) {
                found.push_back(&stencil);
            }
        }
        std::ranges::stable_sort(found, {}, [&](const Stencil* stencil) {
            return std::pair(stencil->label.compare(query, Qt::CaseInsensitive) != 0,
                             !stencil->label.startsWith(query, Qt::CaseInsensitive));
        });
    };
    search(m_functions);
    found.resize(std::min(found.size(), maxFunctions));
    search(stencils());
    for (const Stencil* stencil : found) {
        if (query.isEmpty() && stencil == stencils().data() && !m_functions.empty()) {
            addSeparator();
        }
        offer(*stencil);
    }
    if (found.empty()) {
        addAction(tr("Nothing matches"))->setEnabled(false);
    } else if (!query.isEmpty()) {
        setActiveAction(actions().at(1));
    }
}

void AddMenu::offer(const Stencil& stencil) {
    constexpr int widest = 320;
    const auto* port = std::get_if<Port>(&m_joint);
    const double shareLeftOfPoint = port == nullptr ? 0.5 : port->isOutput ? 0 : 1;
    const CardSize size = cardSize(stencil.operation);
    const QPointF corner = m_point - QPointF(size.width * shareLeftOfPoint, size.height / 2.0);
    QAction* action = addAction(kindIcon(stencil.kind()),
                                plainCaption(fontMetrics().elidedText(stencil.label, Qt::ElideMiddle, widest)));
    action->setToolTip(plainToolTip(stencil.help));
    connect(action, &QAction::triggered, &m_canvas,
            [&editor = m_canvas.editor(), stencil, corner, joint = m_joint] { editor.add(stencil, corner, joint); });
}

/// The canvas keeps the focus under a menu, and its single-key commands would take what is typed.
bool AddMenu::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        event->accept();
        return true;
    }
    return QMenu::event(event);
}

void AddMenu::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Backspace) {
        m_query->backspace();
    } else if (!event->text().isEmpty() && event->text().front().isPrint()) {
        m_query->insert(event->text());
    } else {
        QMenu::keyPressEvent(event);
    }
}

} // namespace heddle::ui
