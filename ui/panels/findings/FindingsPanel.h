#pragma once

#include "ui/model/Session.h"

#include <QStackedWidget>

namespace heddle::ui {

/// The findings of the graph on show, or word that there are none.
class FindingsPanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit FindingsPanel(Session& session, QWidget* parent = nullptr);
};

} // namespace heddle::ui
