#include "ui/canvas/GraphsMenu.h"

#include "ui/canvas/GraphCommands.h"
#include "ui/widgets/Text.h"

#include <QInputDialog>

namespace heddle::ui {

GraphsMenu::GraphsMenu(DocumentState& document, QWidget* parent) : QMenu(tr("Graphs"), parent), m_document(document) {
    addSeparator();
    m_edits = {addAction(tr("New graph"), this, [this] { addGraph(m_document); }),
               addAction(tr("Clone graph"), this, [this] { cloneShownGraph(m_document); }),
               addAction(tr("Rename graph…"), this, &GraphsMenu::askGraphName),
               addAction(tr("Delete graph"), this, [this] { removeShownGraph(m_document); })};
    connect(&document, &DocumentState::changed, this, &GraphsMenu::listGraphs);
    listGraphs();
}

void GraphsMenu::listGraphs() {
    const auto& graphs = m_document.get().graphs;
    while (std::cmp_greater(m_graphChoices.size(), graphs.size())) {
        delete m_graphChoices.takeLast();
    }
    while (std::cmp_less(m_graphChoices.size(), graphs.size())) {
        const qsizetype index = m_graphChoices.size();
        auto* choice = new QAction(this);
        choice->setCheckable(true);
        connect(choice, &QAction::triggered, this, [this, index] {
            m_document.showGraph(index);
            listGraphs();
        });
        insertAction(actions().at(index), choice);
        m_graphChoices << choice;
    }
    for (qsizetype index = 0; index < m_graphChoices.size(); ++index) {
        m_graphChoices[index]->setText(plainCaption(qt(graphs[index].name)));
        m_graphChoices[index]->setChecked(std::cmp_equal(index, m_document.graphIndex()));
    }
    for (QAction* edit : std::as_const(m_edits)) {
        edit->setEnabled(!m_document.isReadOnly() && (edit != m_edits.back() || graphs.size() > 1));
    }
}

void GraphsMenu::askGraphName() {
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Rename graph"));
    dialog->setLabelText(tr("Name"));
    dialog->setTextValue(qt(m_document.graph().name));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this](const QString& name) { renameShownGraph(m_document, name); });
    dialog->open();
}

} // namespace heddle::ui
