#pragma once

#include "ui/panels/calls/ListingPane.h"

namespace heddle::ui {

/// The calls that build a graph. It lights those of the selection and of the hovered node.
class GraphPane : public ListingPane {
public:
    GraphPane(Session& session, std::function<Work()> prepare);

private:
    void present(bool isNew, bool isRestyled) override;
    void lightSelection();
    void lightHovered();

    /// The view has yet to scroll to the selection.
    bool m_needsReveal = true;
};

} // namespace heddle::ui
