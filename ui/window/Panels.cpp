#include "ui/window/Panels.h"

#include "ui/buffers/BuffersPanel.h"
#include "ui/buffers/LogPanel.h"
#include "ui/constants/ConstantsPanel.h"
#include "ui/findings/FindingsPanel.h"
#include "ui/findings/NodeTable.h"
#include "ui/source/SourcePanel.h"
#include "ui/streams/StreamsPanel.h"
#include "ui/theme/Widgets.h"
#include "ui/timeline/RunSummary.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/workspace/ComparePanel.h"
#include "ui/workspace/ExecutablesPanel.h"

#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace heddle::ui {

Panels::Panels(Session& session, Compiler& compiler, Runner& runner, QWidget* parent)
    : QWidget(parent), m_tabs(new QTabBar), m_pages(new QStackedWidget) {
    identify(m_tabs, "panelTabs", tr("Panels"));
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    // No one panel may dictate how small the window can be.
    m_pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(110);
    add("timeline", tr("Timeline"), new TimelinePanel(session));
    add("findings", tr("Findings"), new FindingsPanel(session));
    add("nodes", tr("Nodes"), new NodeTable(session));
    add("buffers", tr("Buffers"), new BuffersPanel(session, runner));
    add("source", tr("Source"), new SourcePanel(session, compiler));
    add("constants", tr("Constants"), new ConstantsPanel(session, runner));
    add("log", tr("Log"), new LogPanel(session));
    add("streams", tr("Streams"), new StreamsPanel(session, runner));
    add("executables", tr("Executables"), new ExecutablesPanel(session, runner));
    add("compare", tr("Compare"), new ComparePanel(session, runner));

    auto* header = new QHBoxLayout;
    header->setContentsMargins(5, 0, spacing::margin, 0);
    header->setSpacing(spacing::margin);
    header->addWidget(m_tabs);
    header->addWidget(new RunSummary(session), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(makeDivider());
    layout->addWidget(m_pages, 1);

    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(&session, &Session::findingsRequested, this, [this] { showPanel("findings"); });
    connect(&session, &Session::sourceLineRequested, this, [this] { showPanel("source"); });
}

void Panels::add(const QString& name, const QString& title, QWidget* panel) {
    m_names << name;
    m_pages->addWidget(panel);
    m_tabs->setTabData(m_tabs->addTab(title), name);
}

bool Panels::showPanel(const QString& name) {
    const auto index = static_cast<int>(m_names.indexOf(name));
    if (index >= 0) {
        m_tabs->setCurrentIndex(index);
    }
    return index >= 0;
}

void Panels::fillMenu(QMenu& menu) {
    for (int index = 0; index < m_tabs->count(); ++index) {
        const QKeySequence keys = index < 9 ? Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index) : QKeySequence();
        menu.addAction(m_tabs->tabText(index), keys, this, [this, index] {
            m_tabs->setCurrentIndex(index);
            m_pages->currentWidget()->setFocus();
        });
    }
}

} // namespace heddle::ui
