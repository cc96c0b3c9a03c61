#pragma once

#include "engine/analysis/report/ReportTable.h"
#include "ui/model/Session.h"

namespace heddle::ui {

/// Selects and shows what a row is about. Its table must have been made from the session's present trace and run.
void revealRow(Session& session, const RowSubject& subject);

} // namespace heddle::ui
