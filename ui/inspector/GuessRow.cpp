#include "ui/inspector/GuessRow.h"

#include "engine/model/TensorMap.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <algorithm>

namespace heddle::ui {

void addGuessRow(Form& form, OperationDraft& draft, const ArgumentPlace& place, const QString& name) {
    // The members of a tensor map are confirmed together.
    const KernelFacts* facts = draft.kernelFacts();
    const bool isInMap = !place.member.empty() && facts != nullptr && isTensorMap(facts->parameters.at(place.index));
    const auto isHere = [key = place.key()](const std::string& guess) {
        return guess == key || guess.starts_with(key + '/');
    };
    if (isInMap || !draft.peers.empty() || std::ranges::none_of(draft.kernel().guessed, isHere)) {
        return;
    }
    auto* line = new QWidget;
    line->setToolTip(Form::tr("Heddle chose this value. Change it, or confirm that it is right."));
    QPushButton* confirm = makeButton(Form::tr("Confirm"), name + ".confirm", Role::Link);
    confirm->setFont(fontOf(TextStyle::Small));
    QObject::connect(confirm, &QPushButton::clicked, &form, [&draft, isHere] {
        draft.change(Form::tr("guess"), [&](Operation& operation, Document& /*document*/) {
            std::erase_if(invocationOf(operation)->guessed, isHere);
        });
    });
    rowLayout(line, {forText(Form::labelWidth) + spacing::tight, 0, 0, 0}, defaultGap,
              {{makeLabel(Form::tr("Guessed"), TextStyle::Small, Role::Warning), 1}, confirm});
    form.addWidget(line);
}

} // namespace heddle::ui
