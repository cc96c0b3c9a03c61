#include "ui/inspector/Inspector.h"

#include "ui/inspector/Page.h"
#include "ui/theme/Widgets.h"

#include <QScrollBar>
#include <QVBoxLayout>

namespace heddle::ui {

Inspector::Inspector(Session& session, QWidget* parent) : QScrollArea(parent), m_session(session), m_form(new Form) {
    identify(this, "inspector", tr("Inspector"));
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(260);
    auto* page = new QWidget;
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(spacing::margin, spacing::normal, spacing::margin, spacing::normal);
    layout->addWidget(m_form);
    layout->addStretch();
    setWidget(page);

    for (const auto signal : {&Session::documentChanged, &Session::selectionChanged, &Session::findingsChanged,
                              &Session::runChanged, &Session::launchChanged}) {
        connect(&session, signal, this, &Inspector::follow);
    }
    connect(&session, &Session::opened, this, [this] {
        m_subject.reset();
        follow();
    });
    follow();
}

Inspector::Inspector(Session& session, const Runner& runner, QWidget* parent) : Inspector(session, parent) {
    m_runner = &runner;
    connect(&runner, &Runner::stateChanged, this, &Inspector::follow);
    m_subject.reset();
    follow();
}

Inspector::Subject Inspector::currentSubject() const {
    const Selection& selection = m_session.selection();
    if (selection.nodes.size() > 1 && !selection.edge) {
        return {.isGroup = true};
    }
    if (selection.edge) {
        return {{.edge = selection.edge}};
    }
    if (!selection.nodes.empty()) {
        return {{.nodes = selection.nodes}, m_session.topology().find(*selection.nodes.begin())->kind()};
    }
    return {selection};
}

void Inspector::follow() {
    if (const Subject subject = currentSubject(); std::exchange(m_subject, subject) != subject) {
        m_form->clear();
        // Otherwise each row that appears lays out the whole window.
        m_form->hide();
        if (subject.isGroup) {
            addGroupRows(*m_form, m_session);
        } else if (m_session.profile()) {
            if (subject.selection.edge) {
                addObservedEdgeRows(*m_form, m_session, *subject.selection.edge);
            } else if (subject.kind) {
                addObservedNodeRows(*m_form, m_session, *subject.selection.nodes.begin());
            }
        } else if (subject.selection.edge) {
            addEdgeRows(*m_form, m_session, *subject.selection.edge);
        } else if (subject.kind) {
            addNodeRows(*m_form, m_session, m_runner, *subject.selection.nodes.begin());
        } else if (subject.selection.buffer) {
            addBufferRows(*m_form, m_session, *subject.selection.buffer);
        } else {
            addDefinitionRows(*m_form, m_session);
        }
        verticalScrollBar()->setValue(0);
    }
    m_form->refresh();
    m_form->show();
}

} // namespace heddle::ui
