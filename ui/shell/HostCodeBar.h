#pragma once

#include "ui/model/Session.h"
#include "ui/shell/OfferBar.h"

namespace heddle::ui {

/// Asks whether the document's host code may run, when something is about to run it.
class HostCodeBar : public OfferBar {
public:
    explicit HostCodeBar(Session& session);
};

} // namespace heddle::ui
