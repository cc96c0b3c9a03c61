#include "ui/panels/source/ConsentBar.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

QStringList filesAwaitingConsent(const Document& document) {
    QStringList paths;
    for (const LinkProblem& problem : document.linked.problems) {
        if (problem.needsConsent) {
            paths << qt(problem.path);
        }
    }
    return paths;
}

QWidget* makeConsentBar(DocumentState& document) {
    auto* question = makeWrappedLabel({}, TextStyle::Small, Role::Warning);
    question->setMinimumWidth(1);
    identify(question, "consentQuestion", QObject::tr("Files outside the document's folder"));
    auto* allow = makeButton(
        QObject::tr("Allow"), "allowOutside", Role::Plain, [&document] { document.allowFilesOutsideFolder(); },
        QObject::tr("This document may then read any file outside its folder, until it is closed."));
    auto* row = rowLayout(nullptr, {spacing::margin, spacing::tight, spacing::normal, spacing::tight}, spacing::margin,
                          {{question, 1}, allow});
    QWidget* bar = widgetWith(columnLayout(nullptr, {}, 0, {row, makeDivider()}));

    const auto refresh = [&document, bar, question] {
        const QStringList paths = filesAwaitingConsent(document.get());
        question->setText(QObject::tr("Read files outside the document's folder?  %1")
                              .arg(paths.mid(0, 4).join(", ") + (paths.size() > 4 ? ", …" : "")));
        question->setToolTip(plainToolTip(paths.join('\n')));
        bar->setHidden(paths.isEmpty());
    };
    QObject::connect(&document, &DocumentState::changed, bar, refresh);
    bar->hide();
    QTimer::singleShot(0, bar, refresh);
    return bar;
}

} // namespace heddle::ui
