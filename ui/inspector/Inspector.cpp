#include "ui/inspector/Inspector.h"

#include "ui/inspector/Page.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QScrollBar>

namespace heddle::ui {

Inspector::Inspector(Session& session, const Runner* runner, QWidget* parent)
    : QScrollArea(parent),
      m_session(session),
      m_runner(runner),
      m_nodeForm(new Form),
      m_graphForm(new Form),
      m_otherForm(new Form) {
    identify(this, "inspector", tr("Inspector"));
    setWidgetResizable(true);
    addFocusRing(this);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    followTextSize(this, [this] { setMinimumWidth(forText(240)); });
    auto* page = new QWidget;
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = columnLayout(page, {spacing::margin, spacing::normal, spacing::margin, spacing::normal});
    for (Form* form : {m_nodeForm, m_graphForm, m_otherForm}) {
        layout->addWidget(form);
        form->hide();
    }
    layout->addStretch();
    setWidget(page);

    connect(&session.document, &DocumentState::changed, this, &Inspector::follow);
    connect(&session.selection, &SelectionState::changed, this, &Inspector::follow);
    connect(&session.findings, &FindingsState::changed, this, &Inspector::follow);
    connect(&session.trace, &TraceState::runChanged, this, &Inspector::follow);
    connect(&session.trace, &TraceState::launchChanged, this, &Inspector::follow);
    connect(&session.document, &DocumentState::opened, this, &Inspector::forgetPages);
    connect(&theme(), &Theme::changed, this, &Inspector::forgetPages);
    if (runner != nullptr) {
        connect(runner, &Runner::stateChanged, this, &Inspector::follow);
    }
    forgetPages();
}

QSize Inspector::sizeHint() const {
    return {forText(300), forText(400)};
}

Inspector::Subject Inspector::currentSubject() const {
    const Selection& selection = m_session.selection.get();
    if (selection.nodes.size() > 1 && !selection.edge) {
        return {.isGroup = true};
    }
    if (selection.edge) {
        return {{.edge = selection.edge}};
    }
    if (!selection.nodes.empty()) {
        return {{.nodes = selection.nodes}, m_session.document.topology().find(*selection.nodes.begin())->kind()};
    }
    return {selection};
}

void Inspector::forgetPages() {
    m_subject.reset();
    m_nodeKind.reset();
    m_nodeForm->clear();
    m_graphForm->clear();
    addGraphRows(*m_graphForm, m_session);
    follow();
}

Form* Inspector::formFor(const Subject& subject) {
    const Selection& selection = subject.selection;
    m_otherForm->clear();
    if (subject.isGroup) {
        addGroupRows(*m_otherForm, m_session);
    } else if (selection.edge) {
        addEdgeRows(*m_otherForm, m_session, *selection.edge);
    } else if (subject.kind) {
        if (std::exchange(m_nodeKind, subject.kind) != subject.kind) {
            m_nodeForm->clear();
            m_node = std::make_shared<NodeId>(*selection.nodes.begin());
            addNodeRows(*m_nodeForm, m_session, m_runner, m_node);
        }
        *m_node = *selection.nodes.begin();
        return m_nodeForm;
    } else if (selection.buffer) {
        addBufferRows(*m_otherForm, m_session, *selection.buffer);
    } else {
        return m_graphForm;
    }
    return m_otherForm;
}

void Inspector::follow() {
    if (const Subject subject = currentSubject(); std::exchange(m_subject, subject) != subject) {
        if (m_shown != nullptr) {
            abandonTyping(*m_shown);
            // While a form is on show, each row that appears in it lays out the whole window.
            m_shown->hide();
        }
        m_shown = formFor(subject);
        verticalScrollBar()->setValue(0);
    }
    m_shown->refresh();
    m_shown->show();
}

} // namespace heddle::ui
