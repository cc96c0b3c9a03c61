heddle_ui_library(inspector
    SOURCES FieldEditors.cpp FieldText.cpp Form.cpp OperationForm.cpp OperationFormKernel.cpp TextField.cpp
            BufferPage.cpp DefinitionPage.cpp EdgePage.cpp Inspector.cpp Measured.cpp NodePage.cpp PageParts.cpp
    LINKS heddle_ui_findings heddle_ui_source)
