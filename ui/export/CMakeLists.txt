heddle_ui_library(export SOURCES Exporter.cpp ExportMenu.cpp Picture.cpp LINKS heddle_export heddle_ui_canvas Qt6::Svg)
