heddle_engine_library(update SOURCES Executable.cpp NodeChange.cpp Plan.cpp LINKS heddle_graph)
