heddle_ui_library(source
    SOURCES BuildForm.cpp ConsentBar.cpp CudaHighlighter.cpp FileList.cpp Indentation.cpp KernelLibrary.cpp
            LinkedFileView.cpp SourceEditor.cpp SourcePanel.cpp
            ${PROJECT_SOURCE_DIR}/resources/kernels/kernels.qrc
    LINKS heddle_ui_session heddle_ui_theme)
