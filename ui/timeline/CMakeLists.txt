heddle_ui_library(timeline
    SOURCES DrawList.cpp RunSummary.cpp TimeScale.cpp TimeView.cpp Timeline.cpp TimelinePainter.cpp TimelinePanel.cpp
            TimelineText.cpp TimelineView.cpp
    LINKS heddle_ui_session heddle_ui_theme)
