heddle_ui_library(inspector
    SOURCES FieldEditors.cpp FieldText.cpp Form.cpp OperationForm.cpp OperationFormKernel.cpp TextField.cpp
            FormulaBook.cpp OperationFormAccesses.cpp OperationFormArguments.cpp
            BufferFileRow.cpp OccupancyRows.cpp WavesPicture.cpp
            BufferPage.cpp DefinitionPage.cpp EdgePage.cpp Inspector.cpp Measured.cpp NodePage.cpp PageParts.cpp
            ObservedPage.cpp WhatIf.cpp
    LINKS heddle_compare heddle_ui_findings heddle_ui_source)
