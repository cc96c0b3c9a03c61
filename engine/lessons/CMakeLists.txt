heddle_engine_library(lessons
    SOURCES Actions.cpp Figures.cpp LessonFile.cpp Match.cpp OffScript.cpp ScriptEdits.cpp
    LINKS heddle_analysis heddle_capture heddle_compare heddle_diagnosis heddle_document heddle_history)
