#pragma once

#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"
#include "ui/model/Runner.h"
#include "ui/widgets/Theme.h"

#include <QLabel>

namespace heddle::test {

/// A session with one panel on show, at the size that it has in a 1600 × 1000 window. `make` is for a panel
/// that a function makes.
template <class Panel, auto make = nullptr>
struct PanelStage {
    ui::Session session;
    ui::Compiler compiler{session.document};
    ui::Runner runner{session, compiler};
    std::unique_ptr<Panel> panel;

    PanelStage() : PanelStage(FileContents()) {}
    explicit PanelStage(const FileContents& contents) {
        ui::theme();
        if constexpr (!std::is_null_pointer_v<decltype(make)>) {
            panel.reset(make(session, runner));
        } else if constexpr (std::is_constructible_v<Panel, ui::Session&, ui::Runner&>) {
            panel = std::make_unique<Panel>(session, runner);
        } else if constexpr (std::is_constructible_v<Panel, ui::TraceState&>) {
            panel = std::make_unique<Panel>(session.trace);
        } else {
            panel = std::make_unique<Panel>(session);
        }
        session.reset(contents);
        panel->resize(1600, 335);
        panel->show();
        panel->activateWindow();
        std::ignore = QTest::qWaitForWindowActive(panel.get());
    }

    template <class Widget>
    Widget& find(const QString& name) const {
        auto* widget = panel->template findChild<Widget*>(name);
        if (!widget) {
            qFatal("The panel has no such widget as %s.", qPrintable(name));
        }
        return *widget;
    }

    NodeId id(const std::string& name) const { return session.document.graph().find(NodeName(name))->id; }

    /// What the labels on show say.
    QString words() const {
        QStringList texts;
        for (const QLabel* label : panel->template findChildren<QLabel*>()) {
            texts << (label->isVisible() ? label->text() : QString());
        }
        return texts.join(' ').simplified();
    }

    /// Paints the panel, and keeps the picture if HEDDLE_PICTURES names a folder.
    QImage picture(const QString& name) const {
        QCoreApplication::processEvents();
        QImage image = panel->grab().toImage();
        if (qEnvironmentVariableIsSet("HEDDLE_PICTURES")) {
            image.save(qEnvironmentVariable("HEDDLE_PICTURES") + '/' + name + ".png");
        }
        return image;
    }
};

inline TracePointer withBaseline(MadeUpRun run, MadeUpRun baseline) {
    return recordingOf(shared(std::move(run)), shared(std::move(baseline)));
}

inline TracePointer pipelineRecording() {
    return withBaseline(pipelineRun(EdgeType::Programmatic), pipelineRun(EdgeType::Default));
}

} // namespace heddle::test
