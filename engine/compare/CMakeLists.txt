heddle_engine_library(compare SOURCES Compare.cpp CompareInputs.cpp FieldText.cpp LINKS heddle_graph)
