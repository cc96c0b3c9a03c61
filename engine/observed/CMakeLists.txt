heddle_engine_library(observed SOURCES RecordCodec.cpp)
