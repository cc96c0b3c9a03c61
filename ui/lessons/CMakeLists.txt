heddle_ui_library(lessons
    SOURCES LessonPanel.cpp LessonParts.cpp LessonPlayer.cpp LessonPointer.cpp Lessons.cpp
    LINKS heddle_lessons heddle_ui_canvas)
