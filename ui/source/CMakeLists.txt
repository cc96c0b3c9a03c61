heddle_ui_library(source
    SOURCES CudaHighlighter.cpp Indentation.cpp KernelLibrary.cpp SourceEditor.cpp SourcePanel.cpp
            ${PROJECT_SOURCE_DIR}/resources/kernels/kernels.qrc
    LINKS heddle_ui_session heddle_ui_theme)
