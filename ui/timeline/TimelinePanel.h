#pragma once

#include "ui/model/Session.h"

#include <QStackedWidget>

class QSpinBox;

namespace heddle::ui {

class EmptyMessage;

/// The timeline of one launch with the ways to choose another, or what to do to get one.
class TimelinePanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session, QWidget* parent = nullptr);

private:
    void follow();
    void explainAbsence();

    Session& m_session;
    EmptyMessage* m_empty;
    QSpinBox* m_launch;
    QWidget* m_strip;
};

} // namespace heddle::ui
