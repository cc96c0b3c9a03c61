heddle_ui_library(theme
    SOURCES Icons.cpp StyleSheet.cpp Theme.cpp Widgets.cpp ${PROJECT_SOURCE_DIR}/resources/icons/icons.qrc
    LINKS heddle_graph Qt6::Svg)
