heddle_engine_library(update SOURCES Executable.cpp Mutation.cpp NodeChange.cpp Plan.cpp LINKS heddle_graph)
