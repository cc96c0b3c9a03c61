#include "ui/panels/constants/ConstantsPanel.h"

#include "ui/panels/constants/ConstantList.h"
#include "ui/panels/constants/SweepView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

QWidget* makeConstantsPanel(DocumentState& document, Runner& runner) {
    auto* panel = identify(new QWidget, "constantsPanel", QObject::tr("Constants"));
    QWidget* list = makeConstantList(document);
    rowLayout(panel, {}, 0, {new Panes{{list, 400, 1, 2}, {makeSweepView(document, runner), 400, 7, 3}}});
    panel->setFocusProxy(list);
    return panel;
}

} // namespace heddle::ui
