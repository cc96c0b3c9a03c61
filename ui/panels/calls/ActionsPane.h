#pragma once

#include "ui/panels/calls/ListingPane.h"

namespace heddle::ui {

/// The calls of the latest actions, under a bar that opens and closes them. While they are closed, the bar names the
/// latest action and its functions.
class ActionsPane : public ListingPane {
    Q_OBJECT

public:
    ActionsPane(Session& session, std::function<Work()> prepare);

    bool hasActions() const { return m_hasActions; }
    bool isOpen() const { return !view()->isHidden(); }
    void setOpen(bool isOpen);

signals:
    void barClicked();
    /// `hasActions` changed.
    void filled();

private:
    class Bar;

    void present(bool isNew, bool isRestyled) override;
    void summarise();

    Bar* m_bar;
    bool m_hasActions = false;
};

} // namespace heddle::ui
