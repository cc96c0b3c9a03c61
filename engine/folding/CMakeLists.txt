heddle_engine_library(folding
    SOURCES FoldedView.cpp Folder.cpp Folding.cpp FoldNames.cpp FoldTimes.cpp OpenFolds.cpp Periods.cpp Repeats.cpp
            Sections.cpp Shapes.cpp Stages.cpp
    LINKS heddle_analysis heddle_layout heddle_profile)
