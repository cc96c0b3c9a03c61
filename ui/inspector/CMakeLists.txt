heddle_ui_library(inspector
    SOURCES FieldEditors.cpp FieldText.cpp Form.cpp OperationForm.cpp OperationFormKernel.cpp TextField.cpp
            BufferPage.cpp DefinitionPage.cpp EdgePage.cpp Inspector.cpp Measured.cpp NodePage.cpp PageParts.cpp
    LINKS heddle_ui_findings heddle_ui_source)
set_target_properties(heddle_ui_inspector PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
