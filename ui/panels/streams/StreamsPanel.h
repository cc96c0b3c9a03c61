#pragma once

#include "ui/model/Runner.h"

#include <QStackedWidget>

class QComboBox;
class QPushButton;

namespace heddle::ui {

class CaptureStatus;
class StreamsState;

/// Work laid out on streams, beside the graph that capture makes of it.
class StreamsPanel : public QStackedWidget {
    Q_OBJECT

public:
    StreamsPanel(Session& session, Runner& runner, QWidget* parent = nullptr);

private:
    QWidget* makeInvitation();
    QLayout* makeToolbar();
    QWidget* makeViews();
    QWidget* makeStepEditor();
    void makeGraph();
    void follow();

    Runner& m_runner;
    StreamsState* m_state;
    CaptureStatus* m_status;
    QComboBox* m_programs;
    QPushButton* m_capture;
    QPushButton* m_runPlain;
    QPushButton* m_define;
};

} // namespace heddle::ui
