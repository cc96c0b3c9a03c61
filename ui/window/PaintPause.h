#pragma once

#include "ui/session/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// With Live on, the GPU answers an edit of a small graph within a frame. This holds the window's painting back for
/// that long, so that the edit and its times appear together, with no flash of stale ones between.
class PaintPause : public QObject {
    Q_OBJECT

public:
    PaintPause(QWidget& window, Session& session, Runner& runner);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void end();

    QWidget& m_window;
    QTimer m_limit;
    bool m_owesPaint = false;
};

} // namespace heddle::ui
