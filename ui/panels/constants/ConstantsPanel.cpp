#include "ui/panels/constants/ConstantsPanel.h"

#include "ui/panels/constants/ConstantList.h"
#include "ui/panels/constants/SweepView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

QWidget* makeConstantsPanel(DocumentState& document, Runner& runner) {
    auto* panel = identify(new QWidget, "constantsPanel", QObject::tr("Constants"));
    rowLayout(panel, {}, 0,
              {makeConstantList(document), makeDivider(Qt::Vertical), {makeSweepView(document, runner), 1}});
    return panel;
}

} // namespace heddle::ui
