#include "ui/shell/WorkArea.h"

#include "ui/canvas/Canvas.h"
#include "ui/inspector/Inspector.h"
#include "ui/panels/profile/GraphList.h"
#include "ui/panels/profile/Overview.h"
#include "ui/shell/Palette.h"
#include "ui/widgets/Widgets.h"

#include <QStackedWidget>

namespace heddle::ui {
namespace {

QStackedWidget* makeStack(QWidget* first, QWidget* second) {
    auto* stack = new QStackedWidget;
    stack->addWidget(first);
    stack->addWidget(second);
    return stack;
}

void explainNoGraph(EmptyMessage& message, const Trace& trace) {
    if (trace.observations) {
        message.setMessage(WorkArea::tr("No graph has been recorded"),
                           WorkArea::tr("A graph appears here once the program has instantiated it."));
    } else {
        message.setMessage(WorkArea::tr("This file has no graph"),
                           WorkArea::tr("The program launched none while it was traced. Its work is in the Program "
                                        "and Analysis tabs."));
    }
}

} // namespace

WorkArea::WorkArea(Session& session, Runner& runner, Canvas& canvas, const Digest& digest, QAction& join) {
    auto* noGraph = new EmptyMessage;
    m_centre = makeStack(&canvas, noGraph);
    QStackedWidget* left = makeStack(new Palette(session, canvas), makeGraphColumn(session, digest));
    QStackedWidget* right = makeStack(new Inspector(session, &runner), new Overview(session, join));
    setHandleWidth(1);
    setChildrenCollapsible(false);
    for (QWidget* column : {left, m_centre, right}) {
        addWidget(column);
    }
    setStretchFactor(1, 1);
    setSizes({220, 400, 310});

    const auto follow = [=, this, &session] {
        const bool isReadOnly = session.document.isReadOnly();
        left->setCurrentIndex(isReadOnly ? 1 : 0);
        right->setCurrentIndex(isReadOnly && session.selection.get() == Selection{} ? 1 : 0);
        m_centre->setCurrentIndex(isReadOnly && session.trace.get()->graphs.empty() ? 1 : 0);
        m_centre->currentWidget()->lower();
        explainNoGraph(*noGraph, *session.trace.get());
    };
    connect(&session.trace, &TraceState::loaded, this, follow);
    connect(&session.selection, &SelectionState::changed, this, follow);
}

QWidget* WorkArea::centre() const {
    return m_centre;
}

} // namespace heddle::ui
