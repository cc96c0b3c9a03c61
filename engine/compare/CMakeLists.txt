heddle_engine_library(compare SOURCES Compare.cpp FieldText.cpp LINKS heddle_graph)
