heddle_engine_library(files SOURCES BufferData.cpp Includes.cpp Linker.cpp LINKS heddle_graph)
